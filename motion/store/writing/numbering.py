"""Give each shard a number that none has had, since a reader may still know an old one by it.

Callers hold the store's lock.
"""

from pathlib import Path

from motion.core.files import write_text
from motion.store.format.manifest import Manifest
from motion.store.format.paths import ANY_SHARD, RETIRED, shard_number


def next_shard_number(store: Path, stream_name: str, state: Manifest) -> int:
    """Return a number above those of all shards that are in `state`, on disk, or retired."""
    used = set(state.shards)
    for folder in (store / stream_name, store / RETIRED / stream_name):
        used.update(map(shard_number, folder.glob(ANY_SHARD)))
    return max(used, default=-1) + 1


def retire_numbers_below(store: Path, stream_name: str, number: int) -> None:
    """Keep all lower numbers from being used again, though their shards may be deleted."""
    write_text(store / RETIRED / stream_name / f"c.{number - 1}", "")
