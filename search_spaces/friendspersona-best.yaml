# Of the measured recipes for this corpus, the one with the lowest validation loss.
task: classify
data: friendspersona
features: {words: 0, encoders: [google-bert/bert-base-uncased]}
