"""Make a copy of a store for others: choose it, rename it, attack it, and describe it.

`plan.py` settles all that an export will hold, and `write.py` writes it. The plan's steps are:

- `options.py`: what the user asked for.
- `source.py`: the store, and the clips that may leave it.
- `streams.py`: the motion that leaves, which is protected on its way out.
- `names.py`: the new ids and pseudonyms, and the key that leads back.
- `attack.py`: an attack on the very bytes that would be written, on the folds of `folds.py`.
- `datasheet.py`: what the recipient is told.
"""
