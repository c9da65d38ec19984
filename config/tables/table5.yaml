title: "Table 5: text supervision under DANN"

rows:
  - method: i3d_flow
  - method: i3d_flow_mhi

columns:
  - &alone
    task: adapt
    source: first_domain
    target: second_domain
    splits: 1
    set: {training.adapt.text_head: false}
    setting: "class_head/{source}_to_{target}"
    heading: "{source} → {target}, class head"
    metrics: [top1]
  - &both
    <<: *alone
    set: {}
    setting: "both_heads/{source}_to_{target}"
    heading: "{source} → {target}, both heads"
    gain_over: "class_head/{source}_to_{target}"
    metrics: [top1, top1_class_head, top1_gain]
  - {<<: *alone, source: second_domain, target: first_domain}
  - {<<: *both, source: second_domain, target: first_domain}
