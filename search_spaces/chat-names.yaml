# How much of a voice hangs on the name? Hassibi's experiment, and the variants that it proposes.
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
    no-names: {context.names: false}
    random-25: {names.share: 0.25}
    random-50: {names.share: 0.5}
    random-75: {names.share: 0.75}
    random-100: {names.share: 1}
    both-50: {names: {share: 0.5, speakers: 2}}
    dropped-50: {names: {share: 0.5, speakers: 2, change: drop}}
    swapped-50: {names: {share: 0.5, speakers: 2, change: swap}}
