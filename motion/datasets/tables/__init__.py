"""Read a table that people made, from its bytes to its clips.

- `spreadsheet.py` reads a CSV file's rows, however it was saved.
- `rows.py` turns rows into clips, for every format that has rows.
- `time_columns.py` finds the columns that cut segments, and `times.py` reads their cells.
- `values.py` gives an attribute's values one spelling.
- `spellings.py` refuses labels and values that are spelt almost alike.
- `people.py` finds the column that says who is in each clip.
"""
