"""The motion store: sharded Zarr 3 arrays of clips, which manifests seal.

Each package builds only on those before it:

- `format` says what the files are, and what is in them. Its manual is
  `docs/reference/store-format.md`.
- `reading` opens a store in a folder or at an address, and reads its sealed clips.
- `records` is what a store in a folder knows besides: unsealed clips, sources and erasures.
- `writing` appends clips, and seals them.
- `maintenance` verifies, repairs, copies and erases.

A *stream* is one array, such as flow by one recipe, with a row for each clip. A *shard* is a file
of 128 rows, and never changes. To *seal* a stream is to publish the manifest that tells readers
which row each clip is in. A *view* is a side table of labels, splits and attributes.
"""
