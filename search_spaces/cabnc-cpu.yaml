# The networks of `cabnc-table` on a budget for two cores.
extends: essays-cpu
data: cabnc
optim: {batch_size: 128, epochs: 3}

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
      optim: {lr: 5e-4, batch_size: 32, max_steps: 400}
