# The motion paper's protocol. A preset binds the roles, and may change any of this.

data_root: data
seed: 0
splits: 3  # the most splits or folds that a figure is a mean of

datasets:
  kinetics400: {format: kinetics, max_missing: 0.2}  # every download lacks some
  ucf101: {format: ucf101}
  hmdb51: {format: hmdb51}
  ssv2: {format: something}

benchmarks:
  ucf12:
    dataset: ucf101
    annotations: {format: stprivacy, path: stprivacy/ucf101_privacy_attribute_label.pickle}
    classes:
      climb: [RockClimbingIndoor, RopeClimbing]
      fencing: Fencing
      golf: GolfSwing
      kick_ball: SoccerPenalty
      pullup: PullUps
      punch: Punch
      pushup: PushUps
      ride_bike: Biking
      ride_horse: HorseRiding
      shoot_ball: Basketball
      shoot_bow: Archery
      walk: WalkingWithDog
  hmdb12:
    dataset: hmdb51
    annotations: {format: stprivacy, path: stprivacy/hmdb51_privacy_attribute_label.pickle}
    classes: [climb, fencing, golf, kick_ball, pullup, punch, pushup, ride_bike, ride_horse,
              shoot_ball, shoot_bow, walk]
  pa_hmdb51:
    dataset: hmdb51
    annotations: {format: pa_hmdb51, path: pa_hmdb51}
  ssv2:
    dataset: ssv2
    mirror:
      - [Pulling something from left to right, Pulling something from right to left]
      - [Pushing something from left to right, Pushing something from right to left]
      - [Turning the camera left while filming something,
         Turning the camera right while filming something]

# Streams are stored larger than a model sees them, and cropped on loading.
recipe:
  flow: {frames: 128, size: [128, 170], farneback: default}
  mhi: {frames: 32, size: [256, 340], delta: 15, tau: 25}
frames: {frames: 16, size: [256, 340]}
crop: {flow: 112, mhi: 224, rgb: 224}

text:
  encoder: {library: open_clip, name: ViT-B-32-quickgelu, weights: openai}
  templates: ["{}", "a video of {}", "a video of a person {}", "someone is doing {}"]
  descriptions: {}

models:
  i3d_flow: {backbone: i3d, streams: [flow]}
  i3d_flow_mhi: {backbone: i3d, streams: [flow, mhi]}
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

training:
  pretrain:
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

# Runtimes are in minutes.
resources:
  render: {threads: 1, mem_mb: 1000, runtime: 30}
  extract: {threads: 8, mem_mb: 16000, runtime: 120}
  seal: {threads: 2, mem_mb: 6000, runtime: 120}
  download: {threads: 1, mem_mb: 3000, runtime: 30}
  text_bank: {threads: 2, mem_mb: 4000, runtime: 30}
  train: {threads: 8, mem_mb: 32000, runtime: 1440}
  evaluate: {threads: 8, mem_mb: 24000, runtime: 120}
  table: {threads: 1, mem_mb: 2000, runtime: 10}

published: []
