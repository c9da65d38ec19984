"""Write the files that readers go by. Callers hold the store's lock."""

from collections.abc import Mapping
from pathlib import Path

from motion.store.format.array import array_metadata
from motion.store.format.contents import root_metadata
from motion.store.format.manifest import Manifest
from motion.store.format.paths import MANIFEST, ROOT, spare_manifest_file, table_file
from motion.store.format.tables import SideTable
from motion.store.reading.metadata import read_contents
from motion.store.writing.staging import write_all_at_once
from motion.streams.kinds import Stream


def publish(
    store: Path,
    manifests: Mapping[Stream, Manifest],
    tables: Mapping[str, SideTable],
    other_files: Mapping[str, str] | None = None,
) -> None:
    """Add or replace manifests and tables, all at once.

    Args:
        store: The store's folder.
        manifests: The new manifests, by stream.
        tables: The new side tables, by view.
        other_files: The text of other files that change with them, by their paths in the store.
    """
    contents = read_contents(store)
    files = {}
    for stream, manifest in manifests.items():
        text = manifest.model_dump_json()
        files[spare_manifest_file(stream.name)] = text
        files[f"{stream.name}/{MANIFEST}"] = text
        files[f"{stream.name}/{ROOT}"] = array_metadata(stream, manifest)
        contents.streams[stream.name] = stream
    for view, table in tables.items():
        files[table_file(view)] = table.model_dump_json()
    contents.tables = sorted({*contents.tables, *tables})
    files[ROOT] = root_metadata(contents)
    files.update(other_files or {})
    write_all_at_once(store, files)


def publish_stream(store: Path, stream: Stream, manifest: Manifest) -> None:
    """Add or replace one stream's manifest."""
    publish(store, {stream: manifest}, tables={})


def publish_table(store: Path, view: str, table: SideTable) -> None:
    """Add or replace one view's table."""
    publish(store, manifests={}, tables={view: table})
