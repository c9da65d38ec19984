title: "CDTD, Table 1: few-shot accuracy on novel compositions"

rows:
  - {method: cdtd_ce, head: ce, features: vit}
  - {method: cdtd_nce, head: nce, features: vit}
  - {method: linear_probe, head: linear, features: vit}

columns:
  - {task: few_shot, source: compositional_base, target: compositional, splits: 1, metrics: [top1]}
