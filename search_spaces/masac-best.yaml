# BART-base that also recalls the dialogue and the training text. Its bundle holds that text's n-grams.
data: masac
context: {turns: 24, tokens: 128}
backbone: {kind: bart, lexicon: true}
recall: {tokens: 384, ngrams: true}
fusion: {kind: none}
optim: {lr: 1.5e-4, batch_size: 16, accumulate: 2, epochs: 3}
decoding: {preset: best, temperature: 0.75, top_k: 200}
