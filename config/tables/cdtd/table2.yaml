title: "CDTD, Table 2: all-way k-shot accuracy on other datasets"

rows:
  - {method: cdtd_nce, head: nce, features: vit}
  - {method: linear_probe, head: linear, features: vit}

columns:
  - {task: few_shot, source: transfer_base, target: all_way, splits: 1, metrics: [top1]}
