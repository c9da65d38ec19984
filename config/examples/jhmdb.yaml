# Both papers on real footage and published weights, sized for two cores and no GPU. It needs a
# jhmdb/clips.csv under `data_root`: path, label, split, source (the film that a clip was cut from)
# and STPrivacy's five attributes (Jhuang et al. 2013, Kuehne et al. 2011, Li et al. 2023).
#
#   envs/run snakemake --cores all results/table1.csv results/cdtd/table1.csv \
#       --configfile config/examples/jhmdb.yaml --config data_root=/path/to/data
#
# Tables 2, 4 and 7, and results/cdtd/diagnosis.csv, are built in the same way.

datasets:
  jhmdb: {format: table}

benchmarks:
  jhmdb_base:
    dataset: jhmdb
    apart: source
    classes: [brush_hair, clap, golf, kick_ball, pour, push, shoot_ball, shoot_gun, stand, throw,
              wave]
  jhmdb_novel: &novel
    dataset: jhmdb
    classes: [catch, climb_stairs, jump, pick, pullup, run, shoot_bow, sit, swing_baseball, walk]
  jhmdb_2shot: {<<: *novel, per_class: 2, draws: 5}
  jhmdb_5shot: {<<: *novel, per_class: 5, draws: 5}
  jhmdb_16shot: {<<: *novel, per_class: 16, draws: 5}
  # A network trains for each draw, so Table 2 has one.
  jhmdb_8shot_once: {<<: *novel, per_class: 8}
  jhmdb_16shot_once: {<<: *novel, per_class: 16}
  jhmdb_people: {dataset: jhmdb, apart: source}

roles:
  pretraining: jhmdb_base
  zero_shot: [jhmdb_novel, jhmdb]
  few_shot: [jhmdb_8shot_once, jhmdb_16shot_once]
  first_domain: jhmdb_people
  second_domain: jhmdb_people
  graded_privacy: jhmdb_people
  compositional_base: jhmdb_base
  compositional: [jhmdb_2shot, jhmdb_5shot, jhmdb_16shot]

text:
  encoder: &clip {library: open_clip, name: ViT-B-32-quickgelu, weights: openai}
  descriptions: {jhmdb: hmdb51}

features:
  vit: {<<: *clip, frames: 8, tuned: true}

# The paper's sizes. An epoch is only a few steps here, so the dynamics take more.
cdtd:
  backbone: {blocks: 2, frames: 2, epochs: 3, learning_rate: 1.0e-5}
  dynamics: {hidden: 256}
  representation: {epochs: 250, batch: 64}
  few_shot: {representation_steps: [10, 50], classifier_steps: [50, 200], learning_rate: 2.0e-3}
  choice_episodes: 20

recipe:
  flow: {frames: 16, size: [96, 128], farneback: default, limit: 8}
  mhi: {frames: 8, size: [96, 128], tau: 15}
frames: {frames: 8, size: [96, 128]}
crop: {flow: 96, mhi: 96, rgb: 96}

# I3D and X3D are the demo's. Published weights are tuned by AdamW alone, which spoils them less.
models:
  i3d_flow: {training: {attack: {base_steps: 700, batch: 32}}}
  r2plus1d_rgb: {preprocessing: {size: 32, frames: 8}, training: {pretrain: {batch: 16}}}
  frame_rgb: &resnet
    name: resnet18.a1_in1k
    arguments: {}
    image_size: 64
    pretrained: true
    training:
      attack: {base_steps: 120, batch: 32, learning_rate: 1.0e-3, muon_rate: null,
               augmentation: {random_crop: false}}
  frame_flow:
    <<: *resnet
    training: {attack: {base_steps: 500, batch: 32, learning_rate: 1.0e-3, muon_rate: null}}
  frame_mhi:
    <<: *resnet
    training: {attack: {base_steps: 250, batch: 32, learning_rate: 1.0e-3, muon_rate: null}}
  vit_rgb: &deit
    name: deit_small_patch16_224.fb_in1k
    arguments: {dynamic_img_size: true}
    image_size: 96
    pretrained: true
    training: {graded_attack: {base_steps: 400, learning_rate: 1.0e-4, muon_rate: null}}
  vit_flow: *deit
  vit_mhi: *deit

training:
  # As a study's networks train.
  pretrain:
    base_steps: 800
    label_smoothing: 0.1
    augmentation: &warps {flip: 0.5, affine: 1, full_affine: true, affine_range: 1.5, time_crop: 0.4}
  # The paper freezes what Kinetics taught. Eleven actions teach too little to be worth freezing.
  few_shot: {frozen: false, base_steps: 400, learning_rate: 2.0e-3, augmentation: *warps}
  attack: {base_steps: 400, batch: 32, augmentation: {flip: 0, flip_until: 1}}
  graded_attack: {base_steps: 500, jointly: true, test_frames: 2}

audit: {not_in_tables: []}
