"""Add clips to a store. Any number of processes may do so at once.

A `writer` fills a `shard_file` of its own. Then, under the store's lock (`locks`), it gives the
shard the next number (`numbering`) and notes it in the journal. Readers see none of this until
`sealing` folds the journal into the manifests, which `publish` and `staging` replace all at once.

`checksums` notes the videos that were read, `secret` keeps the key of protection, and `export`
makes a new store appear whole.
"""
