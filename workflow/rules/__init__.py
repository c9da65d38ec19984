"""All that faces Snakemake while it reads `workflow/Snakefile`.

- `plan.py` gives each rule its inputs, outputs and resources, from the planner.
- `ending.py` ends a run by showing its table, or by listing its files.
- `workarounds.py` corrects Snakemake, and `slurm_plugin.py` its two Slurm plugins.

The rules themselves are a table: see `workflow/jobs/patterns.py`.
"""
