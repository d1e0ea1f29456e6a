# A positive control on real dialogue: an oracle that is told each reply's emotion.
extends: paper-cpu
data: meld

grid:
  seeds: [0, 1, 2]
  rows:
    none: {fusion.kind: none}
    emotion: {personality.source: turns}
    random: {personality.source: random}
