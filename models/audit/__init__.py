"""The audit's jobs. They read footage and features, and `motion.audit` does the reasoning.

- `describe.py` and `dinov2.py` cache what the attackers see of each clip.
- `run.py` sets the panel on a column, and `classify.py` has it score a table's test clips. Both
  read their cues by `features.py`.
- `reconstruction.py` rebuilds pictures.
- `settings.py` has what each job is told.

A new attacker goes in `motion/audit/attackers/`.
"""
