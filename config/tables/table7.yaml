title: "Table 7: leakage of each privacy attribute"
notes:
  - Lower is more private. Each attacker's best epoch on the test clips counts, for a worst case.

rows:
  - method: majority
  - method: action_only
  - {method: frame_rgb, model: vit_rgb}
  - {method: frame_mhi, model: vit_mhi}
  - {method: frame_flow, model: vit_flow}
  - method: i3d_flow
  - method: i3d_flow_mhi

columns:
  - task: attack
    stage: graded_attack
    target: graded_privacy
    each_attribute: true
    setting: "{target}/{attribute}"
    heading: "{attribute}"
    metrics: [macro_f1]
