# From the plain RNN to `masac-small-best`. The report shows a `best` row under both presets.
extends: masac-small-best

grid:
  seeds: [0, 1, 2]
  rows:
    plain: {context: {turns: 2, tokens: 48}, recall: {tokens: 0, ngrams: false}}
    dialogue: {recall.ngrams: false, decoding.preset: fast}
    ngrams: {}
