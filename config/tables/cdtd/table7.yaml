title: "CDTD, Table 7: 5-way accuracy within a dataset"
notes:
  - Trials are episodes. Each draws 5 classes, and the model adapts afresh to their shots, which are
    the labelled clips of each class.
added_metrics: [top1_low, top1_high]

rows:
  - {method: cdtd_ce, head: ce, features: resnet}
  - {method: linear_probe, head: linear, features: resnet, added: true}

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
