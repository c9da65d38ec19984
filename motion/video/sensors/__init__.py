"""The kinds of sensor that footage comes from. Each has a file.

To add one, put a subclass of `base.Sensor` in a new file here. Its `name` is then a value of a
recipe's `sensor` and of `--sensor`. All these files are imported whenever a recipe is read, so a
heavy library is imported by the method that needs it.
"""
