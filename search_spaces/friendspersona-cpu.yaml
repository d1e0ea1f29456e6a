# The networks of `friendspersona-table` on a budget for two cores.
extends: essays-cpu
data: friendspersona
optim: {epochs: 8, patience: 3}

grid:
  seeds: [0]
  rows:
    trigrams: {}
    hcnn: {classifier.kind: hcnn}
    abcnn: {classifier.kind: abcnn}
    ablstm: {classifier.kind: ablstm}
    han: {classifier.kind: han}
    bert-frozen: {features: {words: 0, encoders: [&tiny google/bert_uncased_L-2_H-128_A-2]}}
    bert: {classifier: {kind: bert, pretrained: *tiny, dropout: 0.1}, optim.lr: 5e-4}
    roberta: {classifier: {kind: roberta, depth: 1, dropout: 0.1}, optim: {lr: 2e-4, epochs: 3}}
