title: "Table 4: privacy leakage beyond the majority and action-only baselines"
notes:
  - Each attacker trains and is tested on the target. Lower is more private.
    F1 is the positive class's, which always answering yes can win; macro-F1 has no such flaw.
    A stronger attacker might find more, so these are lower bounds on leakage.

rows:
  - method: majority
  - method: always_positive
  - method: action_only
  - method: frame_rgb
  - method: frame_flow
  - method: frame_mhi
  - method: i3d_flow
  - method: i3d_flow_mhi

columns:
  - &privacy
    task: attack
    source: first_domain
    target: second_domain
    setting: "{source}_to_{target}"
    heading: "{source} → {target}"
    metrics: [f1, macro_f1, delta_majority_f1, delta_action_f1, delta_majority_macro_f1,
              delta_action_macro_f1]
  - {<<: *privacy, source: second_domain, target: first_domain}
