"""What extraction had to say of the clips behind some tables."""

from pathlib import Path
from typing import NamedTuple

from motion.store.manifest import ROOT
from motion.store.reader import StreamReader, extraction_warnings, read_contents
from reports.settings import TableSpec


class Findings(NamedTuple):
    """A dataset's skipped clips with the reasons, and the warnings for the streams in use."""

    skipped: dict[str, str]
    warnings: list[str]


def findings(tables: list[TableSpec], named: bool = True) -> dict[str, Findings]:
    """Return each dataset's findings. Its warnings name a few clips, if they are to be `named`."""
    stores = {dataset: store for table in tables for dataset, store in table.stores.items()}
    read, found = {stream for table in tables for stream in table.streams}, {}
    for dataset, store in stores.items():
        if "://" in store or Path(store, ROOT).exists():
            streams = read_contents(store).streams.values()
            readers = [StreamReader(store, stream) for stream in streams if stream in read]
            skipped = {clip: why for reader in readers for clip, why in reader.skipped.items()}
            found[dataset] = Findings(skipped, extraction_warnings(readers, named))
    return found
