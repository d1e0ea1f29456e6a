# A tiny Transformer on the embedded sample: four trials of a few seconds each.
data: sample
context: {turns: 2, tokens: 64}
backbone: {kind: transformer, width: 96, layers: 2, vocabulary: 1000, dropout: 0}
recall: {tokens: 64}
fusion: {kind: pa3}
personality: {kind: small, width: 32, dropout: 0}
optim: {lr: 4e-3, epochs: 4}

search:
  trials: 4
  space:
    fusion.kind: {choice: [none, concat, pa3]}
    optim.lr: {log: [2e-3, 8e-3]}
    fusion.gate: {choice: [token, channel, fixed], when: {fusion.kind: [pa3]}}
  first: [{fusion.kind: pa3}, {fusion.kind: none}, {fusion.kind: concat}]
  asha: {grace_epochs: 2}
