"""BORIS: `project.py` and `export.py` read its files into the records of `observation.py`.

`sheets.py` finds the rows of an export, whose columns have changed from version to version.
"""
