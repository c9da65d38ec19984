"""The privacy audit: how much of a sensitive column an attacker can tell from stored motion.

In the order of the data:

- `designs/` chooses the clips that an attack trains and tests on, and the permutations of its test.
- `attackers/` has a file for each attacker, which turns a clip into vectors: its cues.
  **A new attacker is one new file there.**
- `panel/` fits a kernel ridge regression to each cue, combines them, and chooses the strongest.
- `threats/` runs an attack over all folds: naming a value, linking two clips, rebuilding a picture.
- `results.py` is what an attack saves.
- `leakage.py` makes statistics of that, with `formulas.py` and `intervals.py`, and
  `correction.py` corrects a study's p-values for their number.

`motion export` attacks in the light install, so nothing here needs torch or scikit-learn. The jobs
that read features from disk are in `models/audit/`, and `workflow/learners/panel.py` plans them.
"""
