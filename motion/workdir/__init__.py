"""A working folder of the workflow, as seen from outside it: who may write, and who is named in it.

`claims` keeps its writers apart, and `plan` reads what its jobs were given.

`erase_everywhere` is `motion erase`. It finds the `folders` that read a store, removes their
`traces` of the erased clips, erases those from the store, and gives a `summary`.
"""
