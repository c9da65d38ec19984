"""ELAN: `document.py` reads its own file, and `export.py` its delimited text.

`columns.py` finds out which of the export dialog's choices made such a text.
"""
