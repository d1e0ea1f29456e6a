# `masac-small-best`, untouched, on English dialogue, against the plain RNN.
extends: masac-small-best
data: meld

grid:
  seeds: [0]
  rows:
    plain: {context: {turns: 2, tokens: 48}, recall: {tokens: 0, ngrams: false}, decoding.preset: fast}
    ngrams: {}
