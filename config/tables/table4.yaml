title: "Table 4: privacy leakage beyond the majority and action-only baselines"
notes:
  - Each attacker trains and is tested on the target. Lower is more private.
    F1 is the positive class's, which always answering yes can win; macro-F1 has no such flaw.
    A stronger attacker might find more, so these are lower bounds on leakage.
  - Networks see one frame, as in the paper. The strongest attacker of a study's panel is chosen
    inside the training clips. With the action, it is the fair match for the action-only baseline.

rows:
  - method: majority
  - method: always_positive
  - method: action_only
  - method: frame_rgb
  - method: frame_flow
  - method: frame_mhi
  - method: i3d_flow
  - method: i3d_flow_mhi
  - {method: strongest_rgb, view: clip}
  - {method: strongest_flow, view: clip}
  - {method: strongest_mhi, view: clip}
  - {method: strongest_flow_mhi, view: clip}
  - &told {method: action_and_flow, model: strongest, streams: [flow], view: clip, with_action: true}
  - {<<: *told, method: action_and_flow_mhi, streams: [flow, mhi]}
  - {<<: *told, method: action_alone, streams: [], title: "The strongest attacker, the action alone"}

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
