# Of the measured recipes for this corpus, the one with the lowest validation loss.
task: classify
data: cabnc
protocol: {kind: splits}
features: {words: 2, characters: 4}
