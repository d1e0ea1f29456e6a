# `masac-best` on the budget of `paper-bart-cpu`: half an epoch, a short context and fewer samples.
extends: masac-best
context: {tokens: 48}
optim: {max_steps: 128}
decoding: {samples: 12}
