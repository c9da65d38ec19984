title: "Table 8: ablation of the motion preprocessing"
notes:
  - Each network trains from scratch, on a few clips of each class. The other domain is tested on
    clips from its training list, so that no choice is made on a test list. Trials are seeds.
  - delta is the change in grey level that the MHI counts as motion, and tau is the number of frames
    for which the MHI remembers it. farneback is the preset of the optical flow.

# τ is scaled, to keep its meaning where clips are shorter. At full size it is 10, 15, 20 and 25.
rows:
  - &delta {method: i3d_flow_mhi, variant: "delta={recipe.mhi.delta}", set: {recipe.mhi.delta: 10}}
  - {<<: *delta, set: {recipe.mhi.delta: 15}}
  - {<<: *delta, set: {recipe.mhi.delta: 20}}
  - {<<: *delta, set: {recipe.mhi.delta: 25}}
  - &tau {method: i3d_flow_mhi, variant: "tau={recipe.mhi.tau}", scale: {recipe.mhi.tau: 0.4}}
  - {<<: *tau, scale: {recipe.mhi.tau: 0.6}}
  - {<<: *tau, scale: {recipe.mhi.tau: 0.8}}
  - {<<: *tau, scale: {}}
  - &flow
    method: i3d_flow_mhi
    variant: "farneback={recipe.flow.farneback}"
    set: {recipe.flow.farneback: default}
  - {<<: *flow, set: {recipe.flow.farneback: smooth}}
  - {<<: *flow, set: {recipe.flow.farneback: fast}}

columns:
  - &transfer
    task: train
    source: first_domain
    target: second_domain
    tested_on: train
    heading: "{source} → {target}"
    metrics: [top1]
  - {<<: *transfer, target: first_domain, tested_on: test, heading: "{target}, in domain"}
