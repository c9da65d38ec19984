"""The ways of running a saved model. The command and the API know only `Engine`, of `base.py`.

- `windows.py` runs a model that scores clips, on the windows of a source.
- `timeline.py` runs a model that follows people, on each step.
"""
