"""Find the shards that must be extracted again."""

import sys
from pathlib import Path

from motion.store.access import StoreFiles
from motion.store.manifest import WORK
from motion.store.metadata import lock
from motion.store.shards import shard_name
from motion.store.verify import is_intact
from motion.store.writer import read_state
from motion.streams import Stream


def set_damaged_aside(store: Path, stream: Stream) -> None:
    """Move shards that fail their checksum out of the array, so their clips count as lacking."""
    held = lock(store, rgb=not stream.is_motion)
    with held:
        shards = read_state(store, stream.name).shards
    for number, shard in shards.items():
        name = f"{stream.name}/{shard_name(number, stream)}"
        with held:
            if (store / name).exists() and not is_intact(StoreFiles(store), name, shard):
                aside = store / WORK / "damaged" / name
                aside.parent.mkdir(parents=True, exist_ok=True)
                (store / name).replace(aside)
                print(f"{store / name} is damaged; moved it to {aside}", file=sys.stderr)
