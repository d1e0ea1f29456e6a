# The paper's ablation of the fusion on BART, with every control.
extends: masac-bart

grid:
  seeds: [0, 1, 2]
  rows:
    bart: {fusion.kind: none}
    bart-pa3: {}
    bart-random: {personality.source: random}
    bart-concat: {fusion.kind: concat}
    bart-dot: {fusion.kind: dot}
    bart-no-axial: {fusion.kind: pa3-no-axial}
    bart-name-only: {fusion.kind: pa3-name-only}
    bart-constant: {personality.source: constant}
    bart-speaker: {personality.source: speaker}
