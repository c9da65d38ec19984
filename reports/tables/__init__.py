"""Write a table's results as text. Users' text stays text in each format.

spreadsheet.py  the CSV, with one number a row
grid.py         lays the results out in a paper's shape, as the blocks of `blocks.py`
titles.py       shortens the rows' titles
notes.py        the notes that follow from the results
terms.py        the definitions of the words that a table uses
markdown.py, latex.py, terminal.py  write a grid, as does `reports/pages/report.html`
alignment.py    pads plain text into columns
"""
