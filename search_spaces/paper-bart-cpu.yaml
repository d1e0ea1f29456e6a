# BART with and without PA3, and the random control, on a budget that two cores can afford:
# half an epoch, one seed, a short context, and a small personality model in place of RoBERTa.
extends: masac-bart
context: {turns: 2, tokens: 64}
personality: {kind: small, lr: 1e-3}
optim: {max_steps: 128}
backbone: {trim: false}
decoding: {true_lengths: false}
resources: {concurrent: 1}  # One fit can take 10 GB.

grid:
  seeds: [0]
  rows:
    bart: {fusion.kind: none}
    bart-pa3: {}
    bart-random: {personality.source: random}
