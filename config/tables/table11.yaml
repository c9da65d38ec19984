title: "Table 11: ablation of representation mixing"
notes:
  - Each network trains from scratch, on a few clips of each class. The other domain is tested on
    clips from its training list, so that no choice is made on a test list. Trials are seeds.
  - Mixing blends the embeddings of two clips, and those of their classes' texts. The second clip is
    any of the batch with plain, and one of a similar class with semantic.

rows:
  - &mixing
    method: i3d_flow_mhi
    variant: "mixing={training.ablation.mixing}"
    set: {training.ablation.mixing: none}
  - {<<: *mixing, set: {training.ablation.mixing: plain}}
  - {<<: *mixing, set: {training.ablation.mixing: semantic}}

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
