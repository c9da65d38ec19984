title: "Table 2: few-shot accuracy"
notes:
  - The shots are the labelled clips of each class. Only a network's heads train on them, unless its
    full name says that it is not frozen.
  - Only the first validation list is scored, since TC-CLIP's other two hold its training clips.
  - Top-1 is the text head's, where a model has one.
added_metrics: [top1_class_head]

rows:
  - method: i3d_flow
  - method: i3d_flow_mhi
  - method: x3d_flow_mhi
  - method: r2plus1d_rgb

columns:
  - {task: few_shot, target: few_shot, splits: 1, metrics: [top1, top1_class_head]}
