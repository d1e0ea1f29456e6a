# Does the bot sound like the member it is asked to be? The control is never told a name.
extends: chat
data: meld
context: {turns: 3, tokens: 96}
backbone: {trim: false}
recall: {tokens: 0}
decoding: {true_lengths: false}

grid:
  seeds: [0]
  rows:
    intact: {}
    name-only: {backbone.lexicon: false}
    no-names: {context.names: false}
