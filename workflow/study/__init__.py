"""Lay out a study of a lab's own footage as a table, which is then planned like any other.

`design.py` makes the study's choices, with the help of:

- `timeline.py`: whether whole recordings are labelled.
- `grouping.py`: which clips the action is trained and tested on.
- `sensitive.py`: how each sensitive column is attacked.
- `inputs.py`: which streams each learner reads.

`layout.py` turns those choices into cells, out of `rows.py` and `columns.py`. `notes.py` and
`facts.py` describe the study for its report, and `model.py` plans the model that it saves.
"""
