# BART with PA3 as the paper states it: its settings, and a fusion that replaces the states.
# It gives no number of epochs, so this runs until validation stops improving.
extends: masac-bart
fusion: {residual: false}
personality: {lr: null}
optim: {lr: 5e-6, batch_size: 4, accumulate: 1, weight_decay: 1e-4, epochs: 20}
