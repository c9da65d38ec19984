"""Datasets: whatever their format, each is read into the same table of clips.

- `table.py` has that `ClipTable`. Its rows are `motion.core.clips.Clip`.
- `read.py` reads the dataset at a path, as the commands do.
- `settings.py` is how config describes a dataset or a benchmark.
- `formats/` has a file for each format: a publisher's lists, a clip table, class folders, an
  annotation tool's files. To read another one, add a file there. Its `__init__.py` says how.
- `benchmarks/` makes config's views of a dataset: their classes, attributes, splits and folds.

They stand on these:

- `annotations/` reads the intervals in the files of BORIS, ELAN and Label Studio.
- `tables/` reads a table that people made: its rows, times and values.
- `downloads/` finds a publisher's lists, wherever its download was unpacked.
- `footage/` finds the videos under a folder, and knows them by their content.
- `names.py` matches the spellings of one clip.
- `privacy_labels.py` joins published labels of faces, gender and the like to a dataset's clips.
"""
