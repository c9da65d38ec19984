title: Privacy baselines, from annotations alone
notes:
  - This table is our addition. Its rows guess people's attributes without seeing any footage. A
    mean is over all of a benchmark's attributes.

rows:
  - method: majority
  - method: always_positive
  - method: action_only

columns:
  - &mean {task: attack, target: first_domain, heading: "{target}, mean", metrics: [f1, macro_f1]}
  - {<<: *mean, target: second_domain}
  - task: attack
    target: graded_privacy
    each_attribute: true
    setting: "{target}/{attribute}"
    heading: "{target}, {attribute}"
    metrics: [macro_f1]
    without: [always_positive]
