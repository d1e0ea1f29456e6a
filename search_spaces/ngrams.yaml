# A quick classifier for any labelled data: word and character n-grams, stacked.
task: classify
data: essays
features: {words: 2, characters: 4}
