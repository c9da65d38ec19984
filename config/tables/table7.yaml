title: "Table 7: leakage of each privacy attribute"
notes:
  - Each row is an attacker, which guesses one attribute of the person in a clip. Lower is more
    private.
  - Each network's best epoch on the test clips counts, for a worst case. The row with shuffled
    labels shows what that choice alone gives.
  - Strongest is the best of our panel of attackers, chosen on the training clips alone.

rows:
  - method: majority
  - method: action_only
  - {method: frame_rgb, model: vit_rgb}
  - {method: frame_mhi, model: vit_mhi}
  - {method: frame_flow, model: vit_flow}
  - method: i3d_flow
  - method: i3d_flow_mhi
  - {method: shuffled_labels, model: vit_flow, shuffled: true, added: true}
  - {method: strongest_rgb, view: clip, added: true}
  - {method: strongest_flow, view: clip, added: true}
  - {method: strongest_mhi, view: clip, added: true}
  - {method: strongest_flow_mhi, view: clip, added: true}

columns:
  - task: attack
    stage: graded_attack
    target: graded_privacy
    each_attribute: true
    setting: "{target}/{attribute}"
    heading: "{attribute}"
    metrics: [macro_f1]
