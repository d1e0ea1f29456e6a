# A small RNN that recalls the dialogue and the training text. Its bundle holds that text's n-grams.
data: masac
context: {turns: 24, tokens: 16}
backbone: {kind: rnn, width: 128, layers: 1, dropout: 0.15}
recall: {tokens: 256, ngrams: true}
fusion: {kind: none}
optim: {lr: 6e-3, weight_decay: 0.1, epochs: 4}
decoding: {preset: best, temperature: 0.75, top_k: 200}
