title: "Table 10: ablation of text supervision"
notes:
  - Each network trains from scratch, on a few clips of each class. The other domain is tested on
    clips from its training list, so that no choice is made on a test list. Trials are seeds.
  - With text=label, a class's text is its name. With averaged, it is a mean of its name and its
    descriptions. With multi_positive, each of those texts counts as a right answer.

rows:
  - &text
    method: i3d_flow_mhi
    variant: "text={training.ablation.text_mode}"
    set: {training.ablation.text_mode: label}
  - {<<: *text, set: {training.ablation.text_mode: averaged}}
  - {<<: *text, set: {training.ablation.text_mode: multi_positive}}

columns:
  - &transfer
    task: train
    source: first_domain
    target: second_domain
    tested_on: train
    heading: "{source} → {target}"
    metrics: [top1]
    scale: {training.ablation.epochs: 2}
  - {<<: *transfer, target: first_domain, tested_on: test, heading: "{target}, in domain"}
