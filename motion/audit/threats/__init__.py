"""What an attacker sets out to do. Each file runs an attack on all folds, for an `AuditResult`.

- `naming.py` predicts a column. The threats `beyond_action` and `other_actions` are the same attack
  on other folds, which `designs/threats.py` makes.
- `linking.py` tells whether two clips show one person.
- `reconstruction.py` rebuilds a picture from motion.
"""
