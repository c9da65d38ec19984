title: "Table 5: text supervision under DANN"
notes:
  - DANN (a domain-adversarial neural network) learns from labelled clips of the source and
    unlabelled clips of the target. The headings read source → target.
  - With both heads, a network also learns from the classes' texts, and its text head answers. Gain
    is that top-1, minus the top-1 of a network with the class head alone.
added_metrics: [top1_class_head]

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
