# The paper's benchmarks, at the sizes in config/defaults.yaml.

roles:
  pretraining: kinetics400
  first_domain: ucf12
  second_domain: hmdb12
  graded_privacy: pa_hmdb51
