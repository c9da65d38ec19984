title: "CDTD, Table 3: 5-way accuracy on other datasets"
notes:
  - Trials are episodes, each adapted afresh.

rows:
  - {method: cdtd_ce, head: ce, features: resnet}
  - {method: linear_probe, head: linear, features: resnet}

columns:
  - &episodes
    task: episodes
    source: transfer_base
    target: cross_dataset
    shots: 1
    setting: "{target}_{shots}shot"
    heading: "{target}, {shots}-shot"
    metrics: [top1, top1_low, top1_high]
  - {<<: *episodes, shots: 5}
