# Your settings for this study. `motion study` never changes this file; it keeps its own options
# in study.yaml, which overrides it. See docs/reference/config.md.

# On a cluster:
# compute:
#   account: my_lab
#   partition: cpu

# For full-size networks as learners, which want a GPU:
# preset: paper

# Small batches keep all cores or nodes busy, and a new clip is then little work.
extraction: {clips_per_job: 250}

# Runtimes are in minutes.
resources:
  extract: {threads: 8, mem_mb: 16000, runtime: 240}
  seal: {threads: 1, mem_mb: 6000, runtime: 120}
  features: &job {threads: 1, mem_mb: 8000, runtime: 240}
  evaluate: *job
  pack: *job
