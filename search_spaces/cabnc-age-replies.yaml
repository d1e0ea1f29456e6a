# Replies by age group. The speakers have no names, so only the label can tell their age.
extends: paper-cpu
data: cabnc-ages
optim: {epochs: 2}

grid:
  seeds: [0, 1, 2]
  rows:
    none: {fusion.kind: none}
    age: {personality.source: turns}
    random: {personality.source: random}
