"""The output formats of `motion-predict`, a file each.

To add one, subclass `OutputFormat` of `base.py` in a new file here. `--format` then takes its name.
The format of an annotation tool subclasses `ToolFormat` of `tools.py`.
"""
