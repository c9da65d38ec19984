"""The files of a store. Nothing here reads or writes one.

`paths` says where each file lies. `contents` is the root's metadata, `manifest` a stream's seal,
`tables` a view's labels, `shards` the bytes of the clips, and `array` what plain Zarr needs.
A store may be a stranger's, so all that is parsed here is checked.
"""
