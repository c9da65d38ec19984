title: "Table 1: zero-shot accuracy"
notes:
  - A clip gets the class whose text is nearest. No clip of these benchmarks was trained on, but
    a pretraining set may have some of their actions.

rows:
  - method: i3d_flow
  - method: i3d_flow_mhi
  - method: x3d_flow_mhi
  - {method: clip_rgb, features: vit, added: true}

columns:
  - {task: zero_shot, target: zero_shot, metrics: [top1]}
