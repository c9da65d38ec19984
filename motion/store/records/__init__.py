"""What a store in a folder knows beyond its sealed clips. It keeps this under `.work/`.

`journal` has the clips that were appended and not yet sealed, and `inventory` sums up all streams.
`checksums` knows the videos, `sources` and `ownership` the folders and tables that listed them, and
`erased` the footage that must stay out. Those last four hold digests, and no name.
"""
