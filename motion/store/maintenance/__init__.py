"""Look after a store: `verify` it, `repair` it, `pull` a copy of it, or erase clips from it.

`erase_choice` chooses what to erase, and `erase_files` destroys it. Shards never change, so both
repairing and erasing move the clips that stay to a new shard, by `copying`.
"""
