"""Write the files that describe a store. Callers hold its lock."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from motion.core.errors import InputError
from motion.core.files import to_json, write_text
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
from motion.store.staging import finish_or_discard, write_all_at_once
from motion.streams.kinds import Stream


@contextmanager
def lock(store: Path, *, rgb: bool | None = False) -> Iterator[None]:
    """Hold the store's lock, after making the store if it is new.

    `rgb` says whether the store is to hold RGB frames, or is None if either kind will do.
    """
    root, holds = store / ROOT, "rgb" if rgb else "motion"
    if store.is_file() or (any(store.glob("[!.]*")) and not root.exists()):
        raise InputError(f"{store} is not a motion store. Name a new or empty folder.")
    if root.exists() and _contents(store).holds != holds and rgb is not None:
        raise InputError(f"{store} cannot take {holds}: RGB and motion are never mixed")
    with FileLock(store / WORK / "lock"):
        if not root.exists():
            write_text(root, _root_text(Contents.model_validate({"holds": holds})))
        finish_or_discard(store)
        yield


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


def spare_manifest(name: str) -> str:
    """Return where a copy lies, so that losing the manifest does not cost every shard."""
    return f"{WORK}/manifests/{name}.json"


def publish(
    store: Path,
    manifests: Mapping[Stream, Manifest],
    tables: Mapping[str, SideTable],
    others: Mapping[str, str] | None = None,
) -> None:
    """Write some streams' manifests, some views' tables, and `others` by their paths, as one."""
    contents = _contents(store)
    files = {}
    for stream, manifest in manifests.items():
        text = manifest.model_dump_json()
        files[spare_manifest(stream.name)] = text
        files[f"{stream.name}/{MANIFEST}"] = text
        files[f"{stream.name}/{ROOT}"] = array_metadata(stream, manifest)
        contents.streams[stream.name] = stream
    for view, table in tables.items():
        files[table_file(view)] = table.model_dump_json()
    contents.tables = sorted({*contents.tables, *tables})
    files[ROOT] = _root_text(contents)
    write_all_at_once(store, {**files, **(others or {})})


def publish_stream(store: Path, stream: Stream, manifest: Manifest) -> None:
    publish(store, {stream: manifest}, {})


def publish_table(store: Path, view: str, table: SideTable) -> None:
    publish(store, {}, {view: table})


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


def _root_text(contents: Contents) -> str:
    group = {"zarr_format": 3, "node_type": "group", "attributes": {"motionlab": contents}}
    return to_json(group, indent=2)
