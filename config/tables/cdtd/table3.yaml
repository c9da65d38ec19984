title: "CDTD, Table 3: 5-way accuracy on other datasets"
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
    source: transfer_base
    target: cross_dataset
    shots: 1
    setting: "{target}_{shots}shot"
    heading: "{shots}-shot, {target}"
    metrics: [top1, top1_low, top1_high]
  - {<<: *episodes, shots: 5}
