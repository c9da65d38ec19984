"""Where each file lies, relative to the store. Users' stores have these names: change none."""

from pathlib import Path

from motion.streams.kinds import Stream

ROOT = "zarr.json"  # of the store, and also of each stream's array
MANIFEST = "manifest.json"  # in each stream's folder
DATASHEET = "DATASHEET.txt"  # only in an export

# Readers never look in this folder, and a copy of the store need not have it.
WORK = ".work"

# What the store remembers.
CHECKSUMS = f"{WORK}/checksums.json"
ERASED = f"{WORK}/erased.json"
SECRET = f"{WORK}/secret"
SOURCES = f"{WORK}/sources.json"
UNLISTED = f"{WORK}/unlisted"  # is touched when clips leave all views at once
RETIRED = f"{WORK}/retired"  # an empty file has the name of each stream's highest used shard

# Locks.
LOCK = f"{WORK}/lock"
WRITER_LOCKS = f"{WORK}/writers"  # one for each process that is appending clips
EXPORT_LOCK = f"{WORK}/exporting"

# Work in progress.
JOURNALS = f"{WORK}/journal"  # what was appended to each stream since it was sealed
STAGED = f"{WORK}/staged"  # the files of a change, while they are written
COMMITTED = f"{WORK}/committed"  # the same files, while they move into place
PULLING = f"{WORK}/pulling"  # shards that are partly fetched
DAMAGED = f"{WORK}/damaged"  # shards that failed their checksums

ANY_SHARD = "c.*"  # a glob


def shard_name(number: int, stream: Stream) -> str:
    """Return a shard's file name, such as `c.3.0.0.0`. Zarr wants a number for each axis."""
    return f"c.{number}" + ".0" * len(stream.shape)


def shard_file(number: int, stream: Stream) -> str:
    """Return a shard's path in the store."""
    return f"{stream.name}/{shard_name(number, stream)}"


def shard_number(path: Path) -> int:
    """Return the number in a shard's file name."""
    return int(path.name.split(".")[1])


def table_file(view: str) -> str:
    """Return the path of a view's side table."""
    return f"tables/{view}.json"


def spare_manifest_file(stream_name: str) -> str:
    """Return the path of a manifest's copy. With it, losing the manifest costs no shard."""
    return f"{WORK}/manifests/{stream_name}.json"
