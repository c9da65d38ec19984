"""Config's benchmarks. A benchmark is a view of a dataset: some classes, attributes and splits.

- `catalogue.py` has `Benchmarks`, which the workflow asks for any benchmark's clips.
- `dataset.py` reads one of config's datasets, and finds and identifies its footage.
- `views.py` makes a benchmark's table from its dataset's.
- `folds.py` deals clips out to folds, and keeps groups on one side.
- `attributes.py` checks the attributes that config names for those.
- `selection.py` has `Selection`, some clips of a benchmark, which learners are given.
"""
