# A Transformer from scratch on all of MaSaC, sized for a laptop's CPU.
data: masac
context: {turns: 2, tokens: 64}
backbone: {kind: transformer, width: 128, layers: 2, vocabulary: 4000}
fusion: {kind: pa3}
personality: {kind: small}
optim: {lr: 3e-3, epochs: 8}

search:
  trials: 8
  space:
    fusion.kind: {choice: [none, concat, pa3]}
    optim.lr: {log: [1e-3, 8e-3]}
    fusion.gate: {choice: [token, channel, fixed], when: {fusion.kind: [pa3]}}
    fusion.gate_bias: {uniform: [-2, 2], when: {fusion.kind: [pa3]}}
  first: [{fusion.kind: pa3}, {fusion.kind: none}, {fusion.kind: concat}]
  asha: {grace_epochs: 3}
