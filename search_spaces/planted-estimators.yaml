# How well each estimator finds the planted personas without their labels.
extends: planted
data: planted-clear
personality: {source: learned}

grid:
  seeds: [0, 1, 2]
  rows:
    gumbel: {personality.estimator: gumbel}
    marginal: {personality.estimator: marginal}
    hard-em: {personality.estimator: hard_em}
