"""The Snakemake workflow, and the planner that turns config into its jobs.

`plan/` is asked for a target, such as a table. It reads the table's file (`layouts/`), or has a
study generate one (`study/`). Each column is one of the `tasks/`, which chooses clips, and each row
one of the `learners/`, which plans jobs on `data/`. `jobs/` keeps those, and `rules/` hands them to
Snakemake.
"""
