# A quick classifier for your own labelled table: word and character n-grams, stacked.
task: classify
features: {words: 2, characters: 4}
