# The age paper's Table 2, on single utterances. Its own protocol is `protocol.grouped=false`.
task: classify
data: cabnc
protocol: {kind: splits}
optim: {lr: 3e-3, batch_size: 128, epochs: 4}

grid:
  seeds: [0]
  rows:
    majority: {classifier.kind: majority}
    unigrams: {features.words: 1}
    bigrams: {features.words: 2}
    trigrams: {}
    bert-frozen: {features: {words: 0, encoders: [google-bert/bert-base-uncased]}}
    stack-roberta: {features: {words: 2, characters: 4, encoders: [FacebookAI/roberta-base]}}
    lstm: {classifier: {kind: lstm, layers: 2, dropout: 0.3}}
    bilstm: {classifier: {kind: bilstm, layers: 2, dropout: 0.3}}
    bert: {classifier.kind: bert, optim: {lr: 5e-5, epochs: 2}}
