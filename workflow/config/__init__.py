"""What the user asked for.

- `schema.py` has every config key, and `layers.py` loads them from their files.
- `site.py` has those of them that describe the machine or the cluster.
- `rows.py` has a table's row, and `changes.py` the keys that a row or a column sets and scales.
- `study_recipes.py` works out the recipe that a study asks for.
- `resources.py` and `gpus.py` say what each job asks of the machine or the cluster.
"""
