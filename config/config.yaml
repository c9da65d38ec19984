# Your settings. They override the preset, which overrides config/defaults.yaml.
# `--configfile FILE` and `--config KEY=VALUE` override this file. See docs/reference/config.md.

# demo: generated footage and small models, for a laptop. paper: the real thing.
preset: demo

# Where the datasets lie. See docs/reference/datasets.md.
data_root: data

# On a cluster. `motion doctor` checks these, and docs/reference/cluster.md has the rest.
# compute:
#   account: my_lab
#   partition: cpu
#   gpu_partition: gpu
