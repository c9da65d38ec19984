"""Read a thermal sensor's log: a text table with a row for each frame.

- `layout` tells from the first lines which columns are the pixels, and which is the time.
- `grids` arranges those pixels as a picture.
- `clock` turns the time column into seconds.
- `frames` finds each row once, so that any part of a long log is read without the rest.
"""
