# A bot from your own chats: GPT-2, told who speaks next. Its size and epochs suit `minutes`.
minutes: 30
context: {turns: 3, tokens: 96}
backbone: {kind: causal, lexicon: true}
fusion: {kind: none}
optim: {lr: 2e-4, batch_size: 32}
