# Tables 3 and 4 on real footage: the three actions that Weizmann (Blank et al. 2005) and KTH
# (Schüldt et al. 2004) share. Each needs a clips.csv of path,label,person under `data_root`.
#
#   envs/run snakemake --cores all results/table3.csv results/table4.csv \
#       --configfile config/examples/weizmann-kth.yaml --config data_root=/path/to/data
#
# With a few dozen clips the figures are noisy. KTH's clips are cut from longer recordings, so
# an attacker may know a person by the recording's background.

datasets:
  weizmann: {format: table}
  kth: {format: table}

benchmarks:
  weizmann3:
    dataset: weizmann
    classes: {walking: walk, running: run, handwaving: wave2}
    attributes: [person]
    folds: {count: 3, seed: 0, stratify: person}  # each person is on both sides
  kth3:
    dataset: kth
    classes: [walking, running, handwaving]
    attributes: [person]
    folds: {count: 3, seed: 0, stratify: person}

roles:
  pretraining: none
  first_domain: weizmann3
  second_domain: kth3
  graded_privacy: weizmann3

splits: 3

# People walk from edge to edge, so the crops of the frame models keep most of the width.
recipe:
  flow: {size: [52, 68]}
  mhi: {size: [52, 68], tau: 15}
frames: {size: [52, 68]}
crop: {flow: [48, 64], mhi: [48, 64], rgb: [48, 64]}

# Attackers are larger than the demo's, and train for longer.
models:
  i3d_flow: {training: &longer {attack: {base_steps: 700, batch: 32}}}
  frame_rgb: &frame
    arguments: {channels: [16, 32, 64, 128], stem_width: 16}
    image_size: 32
    training: {attack: {base_steps: 400, batch: 32, augmentation: {random_crop: false}}}
  frame_flow: {<<: *frame, training: *longer}
  frame_mhi: {<<: *frame, image_size: 48}

training:
  attack: {base_steps: 400, batch: 32, augmentation: {flip: 0, flip_until: 1}}
  # With no pretraining, adaptation starts from scratch, and so takes more steps.
  adapt: {base_steps: 400, muon_rate: 0.02, augmentation: {flip: 0.5, affine: 1, full_affine: true}}
