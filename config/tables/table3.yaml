title: "Table 3: domain adaptation, and privacy leakage on the target"
notes:
  - DANN (a domain-adversarial neural network) learns from labelled clips of the source and
    unlabelled clips of the target. The headings read source → target.
  - Top-1 is the accuracy of actions on the target, by the text head where a model has one. Higher
    is better.
  - An attacker is a model that guesses the attributes of the person in a clip. cMAP and F1 are
    those of an attacker that sees one frame. Lower is more private.
added_metrics: [top1_class_head]

rows:
  - {method: majority, added: true}
  - {method: action_only, added: true}
  - method: frame_rgb
  - method: frame_flow
  - method: frame_mhi
  - method: r2plus1d_rgb
  - method: i3d_flow
  - method: i3d_flow_mhi

columns:
  - &action
    task: adapt
    source: first_domain
    target: second_domain
    setting: "{source}_to_{target}"
    heading: "{source} → {target}"
    metrics: [top1, top1_class_head]
    without: [action_only, frame_rgb, frame_flow, frame_mhi]
  - &privacy
    <<: *action
    task: attack
    metrics: [cmap, f1]
    without: [r2plus1d_rgb]
  - {<<: *action, source: second_domain, target: first_domain}
  - {<<: *privacy, source: second_domain, target: first_domain}
