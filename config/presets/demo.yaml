# The same code as the paper preset, made small: generated footage, narrow models, no GPU.

roles:
  pretraining: demo_studio
  first_domain: demo_indoors
  second_domain: demo_outdoors
  graded_privacy: demo_indoors
  zero_shot: [demo_indoors, demo_outdoors]
  few_shot: [demo_indoors_8shot, demo_indoors_16shot]
  # CDTD
  compositional_base: demo_base
  compositional: [demo_novel_5shot, demo_novel_10shot]
  transfer_base: demo_studio
  all_way: [demo_indoors_8shot, demo_indoors_16shot]
  compared: [demo_indoors]
  cross_dataset: [demo_indoors]
  temporal_base: demo_base
  temporal: demo_novel
  spatial_base: demo_base
  spatial: demo_indoors

splits: 1

datasets:
  demo_studio:
    format: synthetic
    synthetic: {domain: studio, per_class: 18}
  demo_indoors:
    format: synthetic
    synthetic:
      domain: indoors
      per_class: 30
      actions: &twelve [walking left, walking right, running, sitting down, standing up, jumping,
                        jumping jacks, waving, kicking, bowing, falling over, cartwheeling]
  demo_outdoors:
    format: synthetic
    synthetic: {domain: outdoors, per_class: 30, actions: *twelve}

benchmarks:
  demo_studio: {dataset: demo_studio, mirror: &sides [[walking left, walking right]]}
  demo_indoors: &indoors {dataset: demo_indoors, mirror: *sides}
  demo_outdoors: {dataset: demo_outdoors, mirror: *sides}
  demo_indoors_8shot: {<<: *indoors, per_class: 8}
  demo_indoors_16shot: {<<: *indoors, per_class: 16}
  demo_base:
    dataset: demo_studio
    classes: [approaching, backing away, raising arms, lowering arms, squatting, clapping,
              punching, getting up, doing push ups, throwing, jumping then bowing,
              bowing then jumping]
  demo_novel: &novel {dataset: demo_studio, classes: *twelve}
  demo_novel_5shot: {<<: *novel, per_class: 5}
  demo_novel_10shot: {<<: *novel, per_class: 10}

recipe:
  flow: {frames: 16, size: [36, 48], farneback: fast}
  mhi: {frames: 8, size: [54, 72], tau: 8}
frames: {frames: 8, size: [36, 48]}
crop: {flow: 32, mhi: 48, rgb: 32}

text:
  encoder: {library: transformers, name: sentence-transformers/all-MiniLM-L6-v2}

models:
  i3d_flow: {width: 0.125, embedding: 128}
  i3d_flow_mhi: {width: 0.125, embedding: 128}
  x3d_flow_mhi: {width: 0.5, depth: 0.1, embedding: 128}
  r2plus1d_rgb:
    width: 0.125
    pretrained: false
    training: {pretrain: {batch: 8}, adapt: {epochs: 20, learning_rate: 3.0e-3}}
  frame_rgb: &frame
    name: resnet10t
    arguments: {channels: [16, 32, 64, 128], stem_width: 16}
    image_size: 48
    pretrained: false
    training: {attack: {epochs: 12, batch: 32}}
  frame_flow: *frame
  frame_mhi: *frame
  vit_rgb: &vit
    name: deit_tiny_patch16_224
    arguments: {img_size: 32, patch_size: 8, embed_dim: 48, depth: 2}
    image_size: 32
    pretrained: false
    training: {graded_attack: {epochs: 6, learning_rate: 1.0e-3}}
  vit_flow: *vit
  vit_mhi: *vit

training:
  pretrain: {epochs: 20, learning_rate: 3.0e-3, warmup_steps: 30, mixed_precision: false}
  few_shot:
    epochs: 20
    learning_rate: 2.0e-3
    warmup_steps: 10
    mixed_precision: false
    augmentation: {flip: 0, affine: 0, drop: 0, mixup: 0, random_crop: false}
  ablation: {epochs: 6, batch: 8, learning_rate: 3.0e-3, warmup_steps: 10, mixed_precision: false}
  adapt: {epochs: 6, learning_rate: 1.0e-3, warmup_steps: 15, mixed_precision: false}
  attack: &attack
    epochs: 6
    batch: 32
    learning_rate: 4.0e-3
    warmup_steps: 15
    mixed_precision: false
    augmentation: {flip: 0.5}
    repeats: 1
  graded_attack: {<<: *attack, epochs: 3, warmup_epochs: 0, draws: 4, test_frames: 4}
  study: {epochs: 40, batch: 8, learning_rate: 3.0e-3, mixed_precision: false}
  study_attack: {epochs: 20, learning_rate: 3.0e-3, repeats: 1, mixed_precision: false}

ablation: {shots: 6, seeds: 2}

audit: {not_in_tables: [dinov2]}

features:
  vit: &small_features {library: timm, name: resnet18.a1_in1k, frames: 8, size: 128}
  resnet: *small_features

cdtd:
  backbone: {blocks: 1, frames: 2, epochs: 4, learning_rate: 1.0e-4}
  dynamics: {hidden: 64}
  representation: &first_phase {epochs: 60, batch: 32}
  classifier: *first_phase
  few_shot: {representation_steps: [5, 30], classifier_steps: [200], learning_rate: 5.0e-3}
  choice_episodes: 5
  episodes: 100

compute:
  gpus: 0

resources:
  extract: &small {threads: 1, mem_mb: 2000, runtime: 30}
  seal: *small
  describe: *small
  text_bank: *small
  features: *small
  train: {threads: 1, mem_mb: 3000, runtime: 60}
  evaluate: *small
  experiment: *small
  pack: *small
