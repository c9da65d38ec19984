"""Read the files that lay tables and figures out, as `docs/reference/extending.md` describes them.

- `files.py` finds the tables' files, `table.py` parses one, and `checks.py` checks its names.
- `figures.py` reads `config/figures.yaml`, and `published.py` the figures quoted from papers.
"""
