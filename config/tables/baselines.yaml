title: Privacy baselines, from annotations alone

rows:
  - method: majority
  - method: always_positive
  - method: action_only

columns:
  - {task: attack, target: first_domain, setting: "{target}", metrics: [f1, macro_f1]}
  - {task: attack, target: second_domain, setting: "{target}", metrics: [f1, macro_f1]}
  - task: attack
    target: graded_privacy
    each_attribute: true
    setting: "{target}/{attribute}"
    metrics: [macro_f1]
    without: [always_positive]
