"""What a job is, and where it runs.

- `patterns.py` describes rules, `graph.py` holds the planned jobs, and `plan_file.py` saves them.
- `digests.py` digests the code that a job runs, out of the definitions that `syntax.py` finds.
- `environment.py` lets jobs find our packages, `slurm.py` asks the cluster, and `credentials.py`
  keeps passwords and tokens out of what is written down.
"""
