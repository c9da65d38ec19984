"""What the `motion` command runs in a process of its own, with the workflow at hand.

- `study.py` is `motion study`. The doctor and the rehearsal have packages, which use this one.
- `worker.py` starts each of the three.
- `runner.py` runs Snakemake with its output in a log. `logger_plugin.py` hands its log records to
  `progress.py`, which shows the stages, to `early.py`, which prints a result before the end, and to
  `failures.py`, which explains a run that failed.
"""
