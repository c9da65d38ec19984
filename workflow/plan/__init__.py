"""Plan what users ask for: tables, figures, reports and a study's model.

`targets.py` is the way in. `tables.py` plans a table's cells and the job that computes it,
`templates.py` fills in their names, and `figures.py` plans a figure.
"""
