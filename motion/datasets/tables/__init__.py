"""Read a table that people made, from its bytes to its clips.

- `spreadsheet.py` reads a CSV file's rows, however it was saved, and `workbook.py` a sheet's.
- `columns.py` gives columns the names that the user chose.
- `rows.py` turns rows into clips, for every format that has rows.
- `time_columns.py` finds the columns that cut segments, by `headings.py`. `times.py` reads their
  cells, and `unread_times.py` spots those that were missed.
- `placement.py` turns a table's times into spans of footage, and `footage_times.py` one row's.
- `values.py` gives an attribute's values one spelling.
- `spellings.py` refuses labels and values that are spelt almost alike.
- `people.py` finds the column that says who is in each clip.
"""
