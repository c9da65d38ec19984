"""Write a table's results as text. Users' text stays text in each format.

`spreadsheet.py` writes the CSV, with one number a row. `grid.py` lays the results out in a paper's
shape, `notes.py` says what goes under that, and `documents.py` writes it as Markdown and LaTeX.
"""
