"""How a panel of attackers learns: a kernel ridge regression for each cue, and their best sum.

- `kernels.py`: how alike each two clips are to a cue.
- `ridge.py`: the regression, as a matrix that serves every permutation of the values.
- `members.py`: `Panel`, which holds an attack's kernels, and makes each fold's regressions.
- `fit.py`: chooses settings, weights (`stacking.py`) and the strongest attacker on one fold.
- `probabilities.py`: an attacker's scores as probabilities, where it is a table's learner.
"""
