# The age paper's models on single blog posts. The report also pools each author's posts.
extends: cabnc-table
data: blogs-sample
optim: {batch_size: 64}

grid:
  rows:
    majority: {classifier.kind: majority}
    unigrams: {features.words: 1}
    bigrams: {features.words: 2}
    trigrams: {}
    bert-frozen: {features: {words: 0, encoders: [google-bert/bert-base-uncased]}}
    lstm: {classifier: {kind: lstm, layers: 2, dropout: 0.3}}
    bilstm: {classifier: {kind: bilstm, layers: 2, dropout: 0.3}}
    bert: {classifier.kind: bert, optim: {lr: 3e-5, batch_size: 16, epochs: 1}}
  seeds: [0]
