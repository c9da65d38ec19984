title: "CDTD on motion, beside the other few-shot methods"
notes:
  - This table is our addition. The paper has none like it.
  - All rows use the same shots. Those on motion need no RGB, and work from a shared store.

rows:
  - {method: i3d_flow_mhi}
  - {method: cdtd_ce_motion, head: ce, features: motion}
  - {method: cdtd_nce_motion, head: nce, features: motion}
  - {method: linear_probe_motion, head: linear, features: motion}
  - {method: cdtd_nce, head: nce, features: vit}
  - {method: linear_probe, head: linear, features: vit}

columns:
  - {task: few_shot, source: transfer_base, target: few_shot, splits: 1, metrics: [top1]}
