# The papers' protocols. A preset binds the roles, and may change any of this.

data_root: data
seed: 0
splits: 3  # the most splits or folds that a figure is a mean of

# Streams are stored larger than a model sees them, and cropped on loading.
recipe:
  flow: {frames: 128, size: [128, 170], farneback: default}
  mhi: {frames: 32, size: [256, 340], delta: 15, tau: 25}
frames: {frames: 16, size: [256, 340]}
crop: {flow: 112, mhi: 224, rgb: 224}

# How class names and descriptions become the text bank.
text:
  encoder: {library: open_clip, name: ViT-B-32-quickgelu, weights: openai}
  templates: ["{}", "a video of {}", "a video of a person {}", "someone is doing {}",
              "the action of {}", "a short clip that shows {}", "footage of people {}"]
  descriptions: {ssv2: none}  # its class names describe movement already
  overrides: null
  writer: null

# Each key is a method of any table. `training` holds its changes to a stage below.
models:
  i3d_flow: {backbone: i3d, streams: [flow]}
  i3d_flow_mhi: {backbone: i3d, streams: [flow, mhi]}
  x3d_flow_mhi: {backbone: x3d, streams: [flow, mhi]}
  r2plus1d_rgb:
    backbone: r2plus1d
    streams: [rgb]
    pretrained: true
    training: {adapt: {learning_rate: 6.25e-5}}
  frame_rgb: &frame
    backbone: image
    streams: [rgb]
    name: resnet50.a1_in1k
    image_size: 224
    pretrained: true
    training: {attack: {batch: 32}}
  frame_flow: {<<: *frame, streams: [flow]}
  frame_mhi: {<<: *frame, streams: [mhi]}
  vit_rgb: &vit
    backbone: image
    streams: [rgb]
    name: deit_small_patch16_224.fb_in1k
    image_size: 224
    pretrained: true
    training: {graded_attack: {epochs: 10}}
  # Flow is mostly far below its limit, and a ViT has no BatchNorm to make up for that.
  vit_flow: {<<: *vit, streams: [flow], unit_flow: true}
  vit_mhi: {<<: *vit, streams: [mhi]}

# The stages of training. A column's task chooses one, unless the column names its `stage`.
training:
  pretrain: &pretrain
    epochs: 40
    batch: 16
    learning_rate: 2.0e-4
    final_learning_rate: 1.0e-6
    warmup_steps: 4000
    weight_decay: 1.0e-4
    gradient_clip: 1
    augmentation: {flip: 0.25}
    text_mode: multi_positive
    adapter: true
    mixing: semantic
    text_weight: 1
    class_weight: 1
    mixing_weight: 0.2
    adapter_weight: 0.01
  few_shot:
    <<: *pretrain
    frozen: true
    epochs: 50
    final_learning_rate: 2.0e-6
    warmup_steps: 100
    weight_decay: 1.0e-3
    label_smoothing: 0.05
    augmentation: {flip: 0.5, affine: 0.25, drop: 0.1, mixup: 0.25}
    mixing_weight: 0.1
  ablation: &ablation
    <<: *pretrain
    epochs: 10
    learning_rate: 5.0e-4
    final_learning_rate: 1.0e-5
    warmup_steps: 20
    text_mode: label
    adapter: false
    mixing: none
    class_weight: 0
    batch_norm_momentum: 0.1  # the authors' 0.01 needs more steps than 16 shots give
    mixing_weight: 0.1
  adapt:
    epochs: 40
    batch: 8
    learning_rate: 2.0e-4
    final_learning_rate: 1.0e-6
    warmup_steps: 1000
    weight_decay: 0.05
    augmentation: {flip: 0.25}
    domain_weight: 0.5
    entropy_weight: 0.01
  attack:
    epochs: 50
    batch: 8
    learning_rate: 6.25e-5
    final_learning_rate: 6.0e-7
    warmup_steps: 1000
    weight_decay: 0.05
    draws: 4
    repeats: 8
  graded_attack:
    epochs: 20
    batch: 8
    learning_rate: 1.0e-4
    final_learning_rate: 1.0e-6
    warmup_epochs: 5
    weight_decay: 0.05
    draws: 8
    repeats: 8
    test_frames: 16
    class_balance: 0.999
    keep_epochs: true
  # A study's networks have little data. docs/methods/networks.md says how their recipe was chosen.
  study:
    <<: &little_data
      base_steps: 800
      batch: 16
      learning_rate: 2.0e-3
      final_learning_rate: 0
      muon_rate: 0.02
      fine_tuning_rate: 5.0e-4
      warmup_steps: 30
      weight_decay: 0.05
      batch_norm_momentum: 0.1
    # Flips end early, since a lab's classes may tell left from right.
    augmentation: {flip: 0.5, flip_until: 0.6, affine: 1, full_affine: true, affine_range: 1.5,
                   time_crop: 0.4}
    label_smoothing: 0.1
    predicting_head: class  # a lab's class names, such as wave1 and wave2, may have one meaning
    text_mode: label
    adapter: false
    mixing: none
    text_weight: 0.2
    class_weight: 1
    mixing_weight: 0
    adapter_weight: 0
  study_attack:
    <<: *little_data
    base_steps: 400
    draws: 4
    repeats: 8
    class_balance: 0.999

# The task `train` learns from this many clips of each class, once for each seed.
ablation: {shots: 16, seeds: 3}

# The encoders that the probe, CDTD and CLIP read. A row chooses one by its `features`.
features:
  vit: {library: open_clip, name: ViT-B-16-quickgelu, weights: openai, tuned: true}
  resnet: {library: timm, name: resnet50.a1_in1k, tuned: true}
  motion: {model: i3d_flow_mhi}
  study: {library: timm, name: resnet18.a1_in1k, frames: 8}

cdtd:
  backbone:  # for `features` that are `tuned`
    blocks: null
    frames: 16
    epochs: 10
    batch: 16
    learning_rate: 2.0e-6
    final_learning_rate: 0
    warmup_epochs: 1
    weight_decay: 1.0e-3
    gradient_clip: 5
    augmentation: {flip: 0.5}
  dynamics: {latents: 12, lag: 1, experts: 35, prior_hidden: 4, reconstruction: mean,
             kl_weight: 0.02, first_kl_weight: 0.0005}
  representation: &first_phase
    epochs: 50
    batch: 64
    learning_rate: 2.0e-3
    final_learning_rate: 0
    weight_decay: 0.01
    gradient_clip: 100
    mixed_precision: false
  classifier: *first_phase
  few_shot:
    representation_steps: [10, 50]
    classifier_steps: [50, 200]
    learning_rate: 2.0e-3
    weight_decay: 0.01
    text_weight: [20, 10, 5, 0]
    penalty: [2, 0.3]
    latent_weight: [0.1, 0.4]
  held_out_share: 0.1
  choice_episodes: 50
  ways: 5
  episodes: 1000
  known_answer:
    sequences: 100000
    held_out: 5000
    dynamics: {latents: 8, lag: 2, experts: 4, hidden: 64}  # all else is as in the tables
    training: {epochs: 40, batch: 256, learning_rate: 1.0e-2, final_learning_rate: 1.0e-5,
               warmup_steps: 100, weight_decay: 1.0e-4, mixed_precision: false}

# The pixels that a timeline reduces the picture's shorter side to.
timeline: {size: 48}

studies: {}
# Dotted keys to set in all studies, for the learners that read the recipe named `study`. The key
# `recipe` changes that recipe, and crops follow it.
# A study has too few clips for CDTD to learn under the paper's strong prior.
study_input: {cdtd.dynamics.reconstruction: sum}

audit:
  attackers: [background, body, energy, manner, descriptors, dinov2]
  not_in_tables: []
  permutations: 399

report: {tables: null, show_rgb: false, min_fit: 0.5}

extraction:
  backend: numba
  max_failed: 0.05
  clips_per_job: 2000

compute:
  gpus: auto
  account: null
  partition: null
  gpu_partition: null
  gpu_type: null
  qos: null
  constraint: null
  sbatch: []
  gpu_sbatch: []
  max_runtime: 1440  # minutes
  max_mem_mb: 128000
  checkpoint_seconds: 300
  compile: false  # whether training uses torch.compile

# Runtimes are in minutes.
resources:
  render: {threads: 1, mem_mb: 1000, runtime: 30}
  extract: {threads: 8, mem_mb: 16000, runtime: 120}
  seal: {threads: 2, mem_mb: 6000, runtime: 120}
  download: {threads: 1, mem_mb: 3000, runtime: 30}
  describe: {threads: 2, mem_mb: 8000, runtime: 240}
  text_bank: {threads: 2, mem_mb: 4000, runtime: 30}
  features: {threads: 8, mem_mb: 24000, runtime: 120}
  train: {threads: 8, mem_mb: 32000, runtime: 1440}
  timeline: {threads: 1, mem_mb: 8000, runtime: 60}
  evaluate: {threads: 8, mem_mb: 24000, runtime: 60}
  experiment: {threads: 2, mem_mb: 24000, runtime: 240}
  measure: {threads: 1, mem_mb: 4000, runtime: 20}
  pack: {threads: 2, mem_mb: 8000, runtime: 60}
  table: &light {threads: 1, mem_mb: 3000, runtime: 20}
  figure: *light
  html: *light

published: []
