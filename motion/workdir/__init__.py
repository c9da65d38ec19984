"""A working folder of the workflow: where things lie, who may write, and what names a clip."""
