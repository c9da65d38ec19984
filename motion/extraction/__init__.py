"""From clips to a store.

`update` works out what a folder or a table means for a store, and `recipes` and `additions` what
may go into it. `run` then extracts the clips, on the `cpu` or the `gpu`. `job` does the same for
the workflow, and `memory` for one clip with no store.
"""
