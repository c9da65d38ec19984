title: "Table 3: domain adaptation, and privacy leakage on the target"
notes:
  - Top-1 is action accuracy on the target after DANN, by the text head where a model has one;
    higher is better.
    cMAP and F1 are those of an attacker that sees one frame; lower is more private.

rows:
  - method: majority
  - method: action_only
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
