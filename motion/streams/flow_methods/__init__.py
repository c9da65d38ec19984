"""The ways to compute optical flow. Each has a file.

To add one, put a subclass of `base.FlowMethod` in a new file here: `dis.py` is a short example. Its
`name` is then a value of a recipe's `flow.method`. All these files are imported whenever a recipe
is read, so a heavy library is imported by the method that needs it.
"""
