# The same code as the paper preset, made small: generated footage, narrow models, no GPU.

roles:
  pretraining: demo_studio
  first_domain: demo_indoors
  second_domain: demo_outdoors
  graded_privacy: demo_studio

splits: 2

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
  demo_indoors: {dataset: demo_indoors, mirror: *sides}
  demo_outdoors: {dataset: demo_outdoors, mirror: *sides}

recipe:
  flow: {frames: 16, size: [36, 48], farneback: fast}
  mhi: {frames: 8, size: [54, 72], tau: 8}
frames: {frames: 8, size: [54, 72]}
crop: {flow: 32, mhi: 48, rgb: 48}

text:
  encoder: {library: transformers, name: sentence-transformers/all-MiniLM-L6-v2}

models:
  i3d_flow: {width: 0.125, embedding: 128}
  i3d_flow_mhi: {width: 0.125, embedding: 128}
  r2plus1d_rgb:
    width: 0.0625
    pretrained: false
    training: {adapt: {epochs: 14, learning_rate: 3.0e-3}}
  frame_rgb: &frame
    name: resnet10t
    arguments: {channels: [16, 32, 64, 128], stem_width: 16}
    image_size: 64
    pretrained: false
    training: {attack: {epochs: 12, batch: 32}}
  frame_flow: *frame
  frame_mhi: *frame

training:
  pretrain: {epochs: 20, learning_rate: 3.0e-3, warmup_steps: 30, mixed_precision: false}
  adapt: {epochs: 6, learning_rate: 1.0e-3, warmup_steps: 15, mixed_precision: false}
  attack:
    epochs: 5
    batch: 32
    learning_rate: 4.0e-3
    warmup_steps: 15
    mixed_precision: false
    augmentation: {flip: 0.5}
    repeats: 2

compute:
  gpus: 0

resources:
  extract: &small {threads: 1, mem_mb: 2000, runtime: 30}
  seal: *small
  text_bank: *small
  train: {threads: 1, mem_mb: 3000, runtime: 60}
  evaluate: *small
