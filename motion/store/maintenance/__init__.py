"""Look after a store: `verify` it, `repair` it, `pull` a copy of it, or `erase` clips from it.

`erasure` chooses what `erase` destroys. Shards never change, so both repairing and erasing move the
clips that stay to a new shard, by `copying`.
"""
