# Every row of the paper's Table 3, and a random-label control for each backbone. For GPUs.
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
    t5: &t5 {backbone.kind: t5, optim.lr: 5e-4, fusion.kind: none}
    t5-pa3: {<<: *t5, fusion.kind: pa3}
    t5-random: {<<: *t5, fusion.kind: pa3, personality.source: random}
    t5-concat: {<<: *t5, fusion.kind: concat}
    t5-dot: {<<: *t5, fusion.kind: dot}
    t5-no-axial: {<<: *t5, fusion.kind: pa3-no-axial}
    t5-name-only: {<<: *t5, fusion.kind: pa3-name-only}
    mbart: &mbart {backbone.kind: mbart, optim.lr: 5e-5, fusion.kind: none}
    mbart-pa3: {<<: *mbart, fusion.kind: pa3}
    mbart-random: {<<: *mbart, fusion.kind: pa3, personality.source: random}
    rnn: &scratch
      backbone: {kind: rnn, width: 256, vocabulary: 4000}
      optim: {lr: 2e-3, epochs: 12}
      fusion.kind: none
    rnn-pa3: {<<: *scratch, fusion.kind: pa3}
    rnn-random: {<<: *scratch, fusion.kind: pa3, personality.source: random}
    pointer: &pointer {<<: *scratch, backbone.kind: pointer}
    pointer-pa3: {<<: *pointer, fusion.kind: pa3}
    pointer-random: {<<: *pointer, fusion.kind: pa3, personality.source: random}
    transformer: &transformer {<<: *scratch, backbone.kind: transformer}
    transformer-pa3: {<<: *transformer, fusion.kind: pa3}
    transformer-random: {<<: *transformer, fusion.kind: pa3, personality.source: random}
