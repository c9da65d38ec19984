# `snakemake --profile slurm`. Account, partitions and job sizes are config:
# see docs/reference/cluster.md.
executor: slurm
jobs: 200
local-cores: 2
latency-wait: 60
retries: 2
rerun-incomplete: true
show-failed-logs: true
# Training goes back into the queue by itself before its time limit, and after pre-emption.
slurm-requeue: true
# Evaluations are short, so eight share one allocation, and take turns on it.
group-components: [evaluations=8, gpu_evaluations=8]
resources: [turn=1]
# `sacct` waits for ever on a cluster with no accounting database.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 5
seconds-between-status-checks: 5
