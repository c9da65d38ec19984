"""The clips behind some tables that extraction skipped, or warned of."""

from pathlib import Path
from typing import NamedTuple

from motion.store.format.paths import ROOT
from motion.store.reading.metadata import read_contents
from motion.store.reading.stream import StreamReader, extraction_warnings
from motion.streams.kinds import Stream
from reports.specs.table import TableSpec


class ExtractionIssues(NamedTuple):
    """A dataset's skipped clips with the reasons, and the warnings for the streams in use."""

    skipped: dict[str, str]
    warnings: list[str]


def read_extraction_issues(
    tables: list[TableSpec], named: bool = True
) -> dict[str, ExtractionIssues]:
    """Return the issues of each dataset that the tables read, and that has a store.

    Args:
        tables: Only the streams that these read count.
        named: Whether a warning names a few of its clips.
    """
    stores: dict[str, str] = {}
    streams_in_use: set[Stream] = set()
    for table in tables:
        stores |= table.stores
        streams_in_use.update(table.streams)

    issues = {}
    for dataset, store in stores.items():
        is_remote = "://" in store
        if is_remote or Path(store, ROOT).exists():
            issues[dataset] = _read_store_issues(store, streams_in_use, named)
    return issues


def _read_store_issues(store: str, streams_in_use: set[Stream], named: bool) -> ExtractionIssues:
    streams = read_contents(store).streams.values()
    readers = [StreamReader(store, stream) for stream in streams if stream in streams_in_use]
    skipped: dict[str, str] = {}
    for reader in readers:
        skipped.update(reader.skipped)
    return ExtractionIssues(skipped, extraction_warnings(readers, named))
