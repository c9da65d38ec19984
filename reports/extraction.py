"""What extraction had to say of the clips behind some tables."""

from pathlib import Path

from motion.store.manifest import ROOT
from motion.store.reader import StreamReader, extraction_warnings, read_contents
from reports.settings import TableSpec


def skipped_clips(tables: list[TableSpec]) -> dict[str, dict[str, str]]:
    """Return each dataset's clips that were skipped, with the reasons."""
    return {
        dataset: {clip: why for reader in readers for clip, why in reader.skipped.items()}
        for dataset, readers in _readers(tables).items()
    }


def flawed_clips(tables: list[TableSpec]) -> dict[str, list[str]]:
    """Return each dataset's warnings, for the streams that these tables read."""
    read = {stream for table in tables for stream in table.streams}
    return {
        dataset: extraction_warnings(reader for reader in readers if reader.stream in read)
        for dataset, readers in _readers(tables).items()
    }


def _readers(tables: list[TableSpec]) -> dict[str, list[StreamReader]]:
    stores = {dataset: store for table in tables for dataset, store in table.stores.items()}
    return {
        dataset: [StreamReader(store, x) for x in read_contents(store).streams.values()]
        for dataset, store in stores.items()
        if "://" in store or Path(store, ROOT).exists()
    }
