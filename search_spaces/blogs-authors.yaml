# Age from all of an author's posts at once.
task: classify
data: blogs-sample
unit: author

grid:
  seeds: [0]
  rows:
    majority: {classifier.kind: majority}
    trigrams: {}
    bert-frozen: {features: {words: 0, encoders: [google-bert/bert-base-uncased]}}
    roberta-frozen: {features: {words: 0, encoders: [FacebookAI/roberta-base]}}
    stack-minilm:
      features: {words: 2, characters: 4, encoders: [sentence-transformers/all-MiniLM-L6-v2]}
    stack-all:
      features:
        words: 2
        characters: 4
        encoders:
          - sentence-transformers/all-MiniLM-L6-v2
          - google-bert/bert-base-uncased
          - FacebookAI/roberta-base
