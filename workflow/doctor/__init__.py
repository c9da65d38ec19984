"""`motion doctor`: find in a minute what would fail after hours in a queue.

A check is a function that yields `findings.Finding`s. `checks.py` runs them all, in order, so a new
one is called from there.

- `inputs.py` plans the targets and tries their footage. `disk.py` and `weights.py` read that plan.
- `locks.py` and `gpus.py` check a machine.
- `cluster.py` and `accounts.py` hold the jobs' `requests.py` against Slurm's limits.
- `node.py` repeats some checks in a job on a compute node.
"""
