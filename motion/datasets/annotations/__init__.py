"""Read the intervals that people marked in an annotation tool. `formats/annotated.py` calls these.

`boris/`, `elan/` and `label_studio/` each turn one tool's files into intervals. They stand on:

- `intervals.py`, which has that record, `Interval`.
- `files.py`, which lists a folder's files, and reads JSON and workbooks.
- `videos.py`, which finds a video that a file names by a path of another machine.

What follows is the same for all tools:

- `tracks.py` keeps the subjects or the tiers that the user chose, and refuses others that overlap.
- `rows.py` makes the rows of a clip table.
"""
