# A positive control: the report must find the effect that this corpus has.
# With `--data planted-twin`, which has none, it must not.
data: planted
context: {turns: 1, tokens: 32}
backbone: {kind: transformer, width: 48, layers: 1, vocabulary: 600, dropout: 0}
personality: {source: turns, width: 32, dropout: 0}
optim: {lr: 6e-3, epochs: 5}

grid:
  seeds: [0, 1, 2]
  rows:
    none: {fusion.kind: none}
    pa3: {fusion.kind: pa3}
    random: {fusion.kind: pa3, personality.source: random}
