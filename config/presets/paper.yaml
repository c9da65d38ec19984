# The papers' benchmarks, at the sizes in config/defaults.yaml.

roles:
  pretraining: kinetics400
  first_domain: ucf12
  second_domain: hmdb12
  graded_privacy: pa_hmdb51
  zero_shot: [hmdb51, ucf101]
  few_shot: [hmdb51_8shot, hmdb51_16shot, ucf101_8shot, ucf101_16shot, ssv2_8shot, ssv2_16shot]
  # CDTD
  compositional_base: sth_else_base
  compositional: [sth_else_5shot, sth_else_10shot]
  transfer_base: kinetics400
  all_way: [ssv2_2shot, ssv2_4shot, ssv2_8shot, ssv2_16shot,
            hmdb51_2shot, hmdb51_4shot, hmdb51_8shot, hmdb51_16shot,
            ucf101_2shot, ucf101_4shot, ucf101_8shot, ucf101_16shot]
  compared: [ssv2_16shot, hmdb51_16shot, ucf101_16shot]
  cross_dataset: [ucf101_5way, hmdb51_5way, ssv2_5way, ssv2_small_5way]
  temporal_base: &temporal [ssv2_5way, ssv2_small_5way]
  temporal: *temporal
  spatial_base: &spatial [ucf101_5way, hmdb51_5way, kinetics_5way]
  spatial: *spatial
