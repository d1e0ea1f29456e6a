# The Big Five paper's Table 1, and stacks of its cheaper models. The last two rows want a GPU.
task: classify
data: essays
optim: {lr: 2e-3, batch_size: 32, epochs: 6}

grid:
  seeds: [0]
  rows:
    majority: {classifier.kind: majority}
    unigrams: {features.words: 1}
    trigrams: {}
    mairesse: {features: {words: 0, mairesse: true}}
    bert-frozen: {features: {words: 0, encoders: [google-bert/bert-base-uncased]}}
    roberta-frozen: {features: {words: 0, encoders: [FacebookAI/roberta-base]}}
    stack-minilm:
      features: {words: 2, characters: 4, encoders: [sentence-transformers/all-MiniLM-L6-v2]}
    stack-all: &all
      features:
        words: 2
        characters: 4
        encoders:
          - sentence-transformers/all-MiniLM-L6-v2
          - google-bert/bert-base-uncased
          - FacebookAI/roberta-base
    stack-all-mairesse: {<<: *all, features.mairesse: true}
    hcnn: {classifier: {kind: hcnn, dropout: 0.3}}
    abcnn: {classifier: {kind: abcnn, dropout: 0.3}}
    ablstm: {classifier: {kind: ablstm, dropout: 0.3}}
    han: {classifier: {kind: han, dropout: 0.3}}
    bert: &tuned {classifier.kind: bert, optim: {lr: 3e-5, batch_size: 8, epochs: 2}}
    roberta: {<<: *tuned, classifier.kind: roberta}
