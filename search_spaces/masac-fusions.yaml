# The three fusions side by side, each over three seeds.
extends: masac-small

grid:
  seeds: [0, 1, 2]
  rows:
    none: {fusion.kind: none}
    concat: {fusion.kind: concat}
    pa3: {fusion.kind: pa3}
