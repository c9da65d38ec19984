title: "Table 9: ablation of size and temporal support"
notes:
  - Each network trains from scratch, on a few clips of each class. The other domain is tested on
    clips from its training list, so that no choice is made on a test list. Trials are seeds.
  - A shape is the MHI's size, its number of snapshots, the number of flow fields, and their size.

# At full size: 224-32-128-112, 224-32-64-112, 224-64-64-224, 224-32-32-224 and 224-16-64-224.
rows:
  - &shape
    method: i3d_flow_mhi
    variant: "shape={crop.mhi}-{recipe.mhi.frames}-{recipe.flow.frames}-{crop.flow}"
    set: {model.preprocessing: null}  # which would bring every shape to one
  - {<<: *shape, scale: {recipe.flow.frames: 0.5}}
  - <<: *shape
    scale: &large {recipe.mhi.frames: 2, recipe.flow.frames: 0.5, recipe.flow.size: 2, crop.flow: 2}
  - {<<: *shape, scale: {<<: *large, recipe.mhi.frames: 1, recipe.flow.frames: 0.25}}
  - {<<: *shape, scale: {<<: *large, recipe.mhi.frames: 0.5}}

columns:
  - &transfer
    task: train
    source: first_domain
    target: second_domain
    tested_on: train
    heading: "{source} → {target}"
    metrics: [top1]
  - {<<: *transfer, target: first_domain, tested_on: test, heading: "{target}, in domain"}
