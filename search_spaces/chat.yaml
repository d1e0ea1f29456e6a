# A bot from your own chats: GPT-2, told who speaks next. Its size and epochs suit `minutes`.
minutes: 30
context: {turns: 24, tokens: 64}
backbone: {kind: causal, lexicon: true}
recall: {tokens: 256}
fusion: {kind: none}
optim: {lr: 2e-4, batch_size: 32}
