"""Read the files that lay tables and figures out. `docs/extending.md` says how to write one.

- `files.py` finds the tables' files, `table.py` parses one, and `checks.py` checks its names.
- `figures.py` reads `config/figures.yaml`, and `published.py` the figures quoted from papers.
"""
