"""Features of frozen encoders, and the simple classifiers that are fitted on them.

A clip's features are an array [steps, width], with a row for each step in time. They are computed
once, and cached in files that later jobs read.

- `settings.py` has the specs of the jobs here.
- `reading.py` reads clips from a store, or decodes them from their videos.
- `files.py` writes and reads files of features. The descriptors and the audit use them too.
- `episodes.py` draws few-shot episodes.

These modules are jobs:

- `tune.py` trains an image model on the base classes, before it is frozen.
- `extract.py` computes the features of a batch of clips.
- `probe.py` fits a linear probe, and scores test clips or episodes.
- `nearest_text.py` gives CLIP's own zero-shot scores.
"""
