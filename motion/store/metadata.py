"""Write the files that describe a store. Callers hold its lock."""

from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from motion.errors import InputError
from motion.files import to_json, write_text
from motion.store.manifest import (
    MANIFEST,
    ROOT,
    WORK,
    Contents,
    Manifest,
    SideTable,
    parse_contents,
    table_file,
)
from motion.store.shards import CLIPS_PER_SHARD, ZSTD_LEVEL
from motion.streams import Stream


def lock(store: Path, *, rgb: bool = False) -> FileLock:
    """Return the store's lock, after making the store if it is new."""
    root, holds = store / ROOT, "rgb" if rgb else "motion"
    if store.is_file() or (any(store.glob("[!.]*")) and not root.exists()):
        raise InputError(f"{store} is not a motion store. Name a new or empty folder.")
    if root.exists() and _contents(store).holds != holds:
        raise InputError(f"{store} cannot take {holds}: RGB and motion are never mixed")
    held = FileLock(store / WORK / "lock")
    if not root.exists():
        with held:
            if not root.exists():
                _write_contents(store, Contents.model_validate({"holds": holds}))
    return held


def is_held(path: Path) -> bool:
    """Tell whether a living process, on any node, holds a lock."""
    try:
        with FileLock(path, timeout=0):
            return False
    except Timeout:
        return True


def stream_folders(store: Path) -> list[str]:
    """Return the name of each stream, sealed or not."""
    started = [path.parent.name for path in store.glob("[!.]*/c.*")]
    journals = [path.name for path in store.glob(f"{WORK}/journal/*")]
    return sorted({*_contents(store).streams, *started, *journals})


def spare_manifest(store: Path, name: str) -> Path:
    """A copy, so that losing the manifest does not cost every shard."""
    return store / WORK / "manifests" / f"{name}.json"


def publish_stream(store: Path, stream: Stream, manifest: Manifest) -> None:
    text = manifest.model_dump_json()
    write_text(spare_manifest(store, stream.name), text)
    write_text(store / stream.name / ROOT, array_metadata(stream, manifest))
    write_text(store / stream.name / MANIFEST, text)
    contents = _contents(store)
    contents.streams[stream.name] = stream
    _write_contents(store, contents)


def publish_table(store: Path, view: str, table: SideTable) -> None:
    write_text(store / table_file(view), table.model_dump_json())
    contents = _contents(store)
    contents.tables = sorted({*contents.tables, view})
    _write_contents(store, contents)


def array_metadata(stream: Stream, manifest: Manifest) -> str:
    import zarr
    from zarr.codecs import ZstdCodec

    files: dict[str, Any] = {}
    channels = ["channel"] if stream.channels > 1 else []
    zarr.create_array(
        files,
        shape=((max(manifest.shards, default=-1) + 1) * CLIPS_PER_SHARD, *stream.shape),
        dtype=stream.dtype,
        chunks=(1, *stream.shape),
        shards=(CLIPS_PER_SHARD, *stream.shape),
        compressors=ZstdCodec(level=ZSTD_LEVEL, checksum=True),
        chunk_key_encoding={"name": "default", "separator": "."},
        dimension_names=["clip", "time", *channels, "y", "x"],
        attributes={"motionlab": stream.model_dump(mode="json")},
    )
    return str(files[ROOT].to_bytes().decode())


def _contents(store: Path) -> Contents:
    return parse_contents((store / ROOT).read_bytes(), store)


def _write_contents(store: Path, contents: Contents) -> None:
    group = {"zarr_format": 3, "node_type": "group", "attributes": {"motionlab": contents}}
    write_text(store / ROOT, to_json(group, indent=2))
