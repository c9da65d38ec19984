# `snakemake --profile slurm`. Account, partitions and job sizes are config: see docs/cluster.md.
executor: slurm
jobs: 200
local-cores: 2
latency-wait: 60
retries: 2
rerun-incomplete: true
show-failed-logs: true
# `sacct` waits for ever on a cluster with no accounting database.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 5
seconds-between-status-checks: 5
