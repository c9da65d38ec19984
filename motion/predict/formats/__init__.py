"""The output formats of `motion-predict`, a file each.

To add one, subclass `OutputFormat` of `base.py` in a new file here. `--format` then takes its name.
One that can print alerts subclasses `AlertFormat`, and that of an annotation tool `ToolFormat`.
"""
