"""Write an export's folder, whole or not at all. `motion.sharing` decides what goes into it."""

import shutil
import signal
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from motion.core.files import write_text
from motion.store.datasheet import DATASHEET
from motion.store.manifest import ROOT, WORK, SideTable
from motion.store.metadata import is_held, lock, publish_table

_EXPORTING = f"{WORK}/exporting"


@contextmanager
def new_export(target: Path, tables: dict[str, SideTable], datasheet: str) -> Iterator[Path]:
    """Yield a hidden store to write streams to. If the block ends well, it becomes `target`."""
    remove_abandoned(target.parent)
    partial = target.with_name(f".{uuid.uuid4().hex}.partial")
    # Slurm and `timeout` end a process with this signal, which would skip the clean-up.
    usual = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with FileLock(partial / _EXPORTING):
            yield partial
            with lock(partial):
                for view, table in tables.items():
                    publish_table(partial, view, table)
            write_text(partial / DATASHEET, datasheet)
            partial.rename(target)
        shutil.rmtree(target / WORK)
    finally:
        signal.signal(signal.SIGTERM, usual)
        shutil.rmtree(partial, ignore_errors=True)


def remove_abandoned(folder: Path) -> None:
    """Remove what killed exports left in a folder."""
    for root in folder.glob(f".{'[0-9a-f]' * 32}.partial/{ROOT}"):
        with suppress(OSError):  # it is another user's, or has just been finished
            if not is_held(root.parent / _EXPORTING):
                shutil.rmtree(root.parent)
