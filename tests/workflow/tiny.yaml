# The demo preset made as small as it goes, so that tests can run the whole workflow.
splits: 1
roles:
  pretraining: demo_indoors
  graded_privacy: faces
  zero_shot: demo_outdoors
  few_shot: outdoor_shots
  compositional: demo_novel_5shot
  transfer_base: demo_base
  all_way: demo_novel_5shot
  compared: demo_novel
  cross_dataset: demo_novel
  spatial: demo_novel
datasets:
  demo_studio:
    synthetic:
      per_class: 12
      actions: [running, jumping, clapping, punching, squatting, throwing]
  demo_indoors: &small {synthetic: {per_class: 6, actions: [walking left, walking right, jumping]}}
  demo_outdoors: *small
benchmarks:
  demo_studio: {mirror: []}
  faces: {dataset: demo_indoors, attributes: [face]}
  outdoor_shots: {dataset: demo_outdoors, per_class: 2}
  demo_base: {classes: [clapping, punching, squatting, throwing], folds: {count: 2}}
  demo_novel: {classes: [running, jumping], folds: {count: 2}}
  demo_novel_5shot: {classes: [running, jumping], per_class: 2}
recipe: {flow: {frames: 16, size: [18, 24]}, mhi: {frames: 4, size: [18, 24]}}
frames: {frames: 4, size: [18, 24]}
crop: {flow: 16, mhi: 16, rgb: 16}
models:
  r2plus1d_rgb: {training: {pretrain: &once {epochs: 1}, adapt: *once}}
  frame_rgb: &frame {training: {attack: *once}}
  frame_flow: *frame
  frame_mhi: *frame
  vit_rgb: &vit {training: {graded_attack: {epochs: 2}}}
  vit_flow: *vit
  vit_mhi: *vit
training:
  pretrain: *once
  few_shot: *once
  ablation: *once
  adapt: *once
  attack: *once
  graded_attack: {epochs: 2}
  study: *once
  study_attack: *once
audit: {attackers: [background, body], permutations: 39}
report: {min_fit: 0}  # one epoch fits nothing
ablation: {shots: 2, seeds: 1}
features:
  vit: &features {library: timm, name: resnet18.a1_in1k, frames: 4, size: 32}
  resnet: *features
  study: *features
cdtd:
  dynamics: {hidden: 16}
  representation: *once
  classifier: *once
  few_shot: {representation_steps: [1, 2], classifier_steps: [2]}
  ways: 2
  choice_episodes: 2
  episodes: 10
  known_answer: {sequences: 512, held_out: 64, training: *once}
