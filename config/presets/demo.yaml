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
  i3d_flow_mhi: &i3d
    compact: true
    preprocessing: {size: 32, frames: 8}
    width: 0.25
    embedding: 128
  # One field of flow tells so little that an attacker needs more steps to fit it.
  i3d_flow: {<<: *i3d, training: &longer {attack: {base_steps: 300, batch: 64}}}
  x3d_flow_mhi: {<<: *i3d, width: 2, depth: 0.1}
  r2plus1d_rgb:
    width: 0.125
    pretrained: false
    training: {pretrain: {batch: 8}, adapt: {learning_rate: 2.0e-3}}
  frame_rgb: &frame
    name: resnet10t
    arguments: {channels: [16, 32, 64, 64], stem_width: 16}
    image_size: 64  # on separately rendered clips, it finds more in enlarged frames
    pretrained: false
    # Colours are fitted so soon that more augmentation pays.
    training:
      attack: {base_steps: 220, batch: 16, augmentation: {flip_until: 1, random_crop: true}}
  frame_flow: {<<: *frame, image_size: 32, unit_flow: true, training: *longer}
  frame_mhi: {<<: *frame, image_size: 32, training: {attack: {batch: 64}}}
  vit_rgb: &vit
    name: deit_tiny_patch16_224
    arguments: {img_size: 32, patch_size: 8, embed_dim: 48, depth: 2}
    image_size: 32
    pretrained: false
    training: {graded_attack: {epochs: null, learning_rate: 1.0e-3}}
  vit_flow: *vit
  vit_mhi: *vit

# The recipe for little data, as in a study: see docs/methods/networks.md.
training:
  pretrain:
    <<: &little_data
      epochs: null
      base_steps: 200
      learning_rate: 2.0e-3
      muon_rate: 0.02
      warmup_steps: 20
      warmup_epochs: 0
      weight_decay: 0.05
      batch_norm_momentum: 0.1
      mixed_precision: false
    augmentation: {flip: 0.5, affine: 0.5, full_affine: true, time_crop: 0.2}
  few_shot:
    <<: *little_data
    base_steps: 600
    learning_rate: 5.0e-3
    augmentation: {flip: 0, affine: 0, drop: 0, mixup: 0, random_crop: false}
  ablation: {<<: *little_data, base_steps: 100, batch: 8}
  adapt: {<<: *little_data, base_steps: 100, muon_rate: 0.01}
  # Chosen for the demo's footage. config/examples/ trains attackers for longer on real footage.
  attack: &attack
    <<: *little_data
    base_steps: 150
    batch: 64
    weight_decay: 0
    augmentation: {flip: 0.5, flip_until: 0.5, random_crop: false}
    class_balance: 0.999
    repeats: 1
  graded_attack:
    <<: *attack
    batch: 32
    augmentation: {random_crop: false}
    draws: 4
    test_frames: 4
  study: {mixed_precision: false}
  study_attack: {repeats: 1, mixed_precision: false}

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
  timeline: *small
  evaluate: *small
  experiment: *small
  pack: *small
