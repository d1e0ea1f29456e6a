# The paper's models: BART-base with PA3, and RoBERTa to pick the trait.
data: masac
context: {turns: 3, tokens: 128}
backbone: {kind: bart}
fusion: {kind: pa3}
personality: {kind: roberta, lr: 1e-5}
optim: {lr: 1.5e-4, batch_size: 16, accumulate: 2, epochs: 3}
