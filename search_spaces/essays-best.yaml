# Of the measured recipes that can read new text, the one with the lowest validation loss.
task: classify
data: essays
features:
  words: 2
  characters: 4
  encoders: [sentence-transformers/all-MiniLM-L6-v2]
