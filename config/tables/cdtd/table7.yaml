title: "CDTD, Table 7: 5-way accuracy within a dataset"
notes:
  - Trials are episodes, each adapted afresh.

rows:
  - {method: cdtd_ce, head: ce, features: resnet}
  - {method: linear_probe, head: linear, features: resnet}

columns:
  - &episodes
    task: episodes
    source: spatial_base
    target: spatial
    shots: 1
    setting: "{target}_{shots}shot"
    heading: "{target}, {shots}-shot"
    metrics: [top1, top1_low, top1_high]
    scale: {cdtd.episodes: 0.2}
  - {<<: *episodes, shots: 5}
