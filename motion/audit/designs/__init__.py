"""Choose which clips an attacker trains on, and which it is tested on.

A design that could not show leakage is refused, with the data that it would need.

- `spec.py`: `AttackSpec`, which says what is attacked and what is kept apart.
- `build.py`: from a spec and some clips to an `AttackDesign`. Start reading there. Its steps are in
  `sampling.py`, `time_blocks.py`, `threats.py` and `checks.py`.
- `roles.py`: each clip's part in the folds, which is all that an attack is told of its design.
- `permutations.py`: the permutation test.
"""
