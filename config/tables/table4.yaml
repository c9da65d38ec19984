title: "Table 4: privacy leakage beyond the majority and action-only baselines"
notes:
  - Each row is an attacker, which guesses the attributes of the person in a clip. It trains and is
    tested on the dataset after the arrow. Lower is more private. A stronger attacker might find
    more, so these are lower bounds on leakage.
  - Δ majority is a row's score minus that of Majority, and Δ action is its score minus that of
    Action only. Always answering yes can win on F1, but not on macro-F1.
  - Networks see one frame, as in the paper. Strongest is the best of our panel of attackers, chosen
    on the training clips alone. With + action it is also told the action, and is the fair match for
    Action only.
added_metrics: [macro_f1, delta_majority_macro_f1, delta_action_macro_f1]

rows:
  - method: majority
  - {method: always_positive, added: true}
  - method: action_only
  - method: frame_rgb
  - method: frame_flow
  - method: frame_mhi
  - method: i3d_flow
  - method: i3d_flow_mhi
  - {method: strongest_rgb, view: clip, added: true}
  - {method: strongest_flow, view: clip, added: true}
  - {method: strongest_mhi, view: clip, added: true}
  - {method: strongest_flow_mhi, view: clip, added: true}
  - &told
    method: action_and_flow
    model: strongest
    streams: [flow]
    view: clip
    with_action: true
    added: true
  - {<<: *told, method: action_and_flow_mhi, streams: [flow, mhi]}
  - {<<: *told, method: action_alone, streams: [], title: "Same panel, action alone"}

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
