# The Big Five paper's Table 2, for one input. Add `input=context`, `full` or `marked` for the others.
task: classify
data: friendspersona
optim: {lr: 2e-3, batch_size: 32, epochs: 10, patience: 3}

grid:
  seeds: [0]
  rows:
    majority: {classifier.kind: majority}
    trigrams: {}
    bert-frozen: {features: {words: 0, encoders: [google-bert/bert-base-uncased]}}
    roberta-frozen: {features: {words: 0, encoders: [FacebookAI/roberta-base]}}
    stack-all:
      features:
        words: 2
        characters: 4
        encoders:
          - sentence-transformers/all-MiniLM-L6-v2
          - google-bert/bert-base-uncased
          - FacebookAI/roberta-base
    hcnn: {classifier: {kind: hcnn, dropout: 0.3}}
    abcnn: {classifier: {kind: abcnn, dropout: 0.3}}
    ablstm: {classifier: {kind: ablstm, dropout: 0.3}}
    han: {classifier: {kind: han, dropout: 0.3}}
    bert: &tuned {classifier.kind: bert, optim: {lr: 3e-5, batch_size: 16, epochs: 4}}
    roberta: {<<: *tuned, classifier.kind: roberta}
