# The networks of `essays-table` on a budget for two cores: three folds, and small models.
task: classify
data: essays
protocol: {folds: 3}
classifier: {width: 64, dropout: 0.3}
optim: {lr: 4e-3, batch_size: 16, epochs: 3}

grid:
  seeds: [0]
  rows:
    trigrams: {}
    hcnn: {classifier.kind: hcnn}
    abcnn: {classifier.kind: abcnn}
    ablstm: {classifier.kind: ablstm}
    han: {classifier.kind: han}
    bert-frozen: {features: {words: 0, encoders: [&tiny google/bert_uncased_L-2_H-128_A-2]}}
    bert:
      classifier: {kind: bert, pretrained: *tiny, dropout: 0.1}
      optim: {lr: 5e-4, batch_size: 8, epochs: 1}
    roberta:
      classifier: {kind: roberta, depth: 1, dropout: 0.1}
      optim: {lr: 1e-4, batch_size: 4, max_steps: 40}
