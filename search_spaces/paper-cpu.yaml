# The rows of the paper's Table 3 that start from scratch, and the controls, sized for two cores.
data: masac
context: {turns: 2, tokens: 48}
backbone: {kind: transformer, width: 128, layers: 1, vocabulary: 2000}
personality: {kind: small, width: 32}
optim: {lr: 5e-3, epochs: 4}
decoding: {true_lengths: false}

grid:
  seeds: [0, 1, 2]
  rows:
    rnn: {backbone.kind: rnn, fusion.kind: none}
    rnn-pa3: {backbone.kind: rnn}
    pointer: {backbone.kind: pointer, fusion.kind: none}
    pointer-pa3: {backbone.kind: pointer}
    transformer: {fusion.kind: none}
    transformer-pa3: {}
    transformer-constant: {personality.source: constant}
    transformer-random: {personality.source: random}
    transformer-speaker: {personality.source: speaker}
