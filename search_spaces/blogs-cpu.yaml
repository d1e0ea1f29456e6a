# The networks of `blogs-table` on a budget for two cores.
extends: cabnc-cpu
data: blogs-sample
optim: {batch_size: 32, epochs: 2}

grid:
  seeds: [0]
  rows:
    unigrams: {features.words: 1}
    bigrams: {features.words: 2}
    trigrams: {}
    lstm: {classifier.kind: lstm}
    bilstm: {classifier.kind: bilstm}
    bert-frozen: {features: {words: 0, encoders: [&tiny google/bert_uncased_L-2_H-128_A-2]}}
    bert:
      classifier: {kind: bert, pretrained: *tiny, dropout: 0.1}
      optim: {lr: 5e-4, batch_size: 8, max_steps: 300}
