# Of the measured recipes for this corpus, the one with the lowest validation loss.
task: classify
data: blogs-sample
unit: author
features:
  words: 2
  characters: 4
  encoders: [sentence-transformers/all-MiniLM-L6-v2]
