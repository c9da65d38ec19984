# Each entry is results/NAME.png and .pdf. A report shows it under its `table`.

figures/motion:
  kind: motion
  table: table3
  target: first_domain
  caption: Two clips as the models get them, from left to right in time. In flow, hue is direction
    and saturation is speed. In the motion history, darker is more recent.
figures/zero_shot:
  kind: classes
  table: table1
  methods: [i3d_flow_mhi, clip_rgb]
  caption: Zero-shot accuracy by class, and the motion model's commonest confusions, over all splits.
figures/leakage:
  kind: leakage
  table: table3
  caption: Leakage against accuracy, for each kind of input that has both an attacker and an action
    model. Low and to the right is best.

cdtd/figure4:
  kind: gains
  table: cdtd/table1
  methods: [cdtd_nce, linear_probe]
  caption: "Figure 4: accuracy by class, against the linear probe."
cdtd/figure5:
  kind: parameters
  table: cdtd/table4
  caption: "Figure 5: the parameters that each variant adapts."
cdtd/figure6:
  kind: domains
  table: cdtd/table1
  features: vit
  source: compositional_base
  target: compositional
  caption: "Figure 6: base clips (red) and novel clips (blue), each through a model of its own,
    with latents matched first. (c) and (d) show the median of the prior's next latent, given each
    clip's own domain estimate u, or one constant u for all clips."
cdtd/figure7:
  kind: domains
  table: cdtd/table2
  features: vit
  source: transfer_base
  target: compared
  caption: "Figure 7: as Figure 6, for other novel datasets. Base clips are red, and novel ones blue."
cdtd/figure8:
  kind: examples
  table: cdtd/table1
  methods: [cdtd_nce]
  target: compositional
  caption: "Figure 8: right and wrong examples. They are drawn as motion histories, unless
    report.show_rgb is set."
