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
from motion.store.format.paths import DATASHEET, EXPORT_LOCK, ROOT, WORK
from motion.store.format.tables import SideTable
from motion.store.writing.locks import is_locked, lock
from motion.store.writing.publish import publish_table

_ANY_UUID = "[0-9a-f]" * 32  # a glob


@contextmanager
def new_export(target: Path, tables: dict[str, SideTable], datasheet: str) -> Iterator[Path]:
    """Yield a hidden store to write streams to. If the block ends well, it becomes the export.

    Args:
        target: The export's folder.
        tables: Its side tables, by view.
        datasheet: The text of its datasheet.
    """
    remove_abandoned_exports(target.parent)
    partial = target.with_name(f".{uuid.uuid4().hex}.partial")
    # Slurm and `timeout` end a process with this signal, which would skip the clean-up.
    previous_handler = signal.signal(signal.SIGTERM, _exit_on_signal)
    try:
        with FileLock(partial / EXPORT_LOCK):
            yield partial
            with lock(partial):
                for view, table in tables.items():
                    publish_table(partial, view, table)
            write_text(partial / DATASHEET, datasheet)
            partial.rename(target)
        shutil.rmtree(target / WORK)
    finally:
        signal.signal(signal.SIGTERM, previous_handler)
        shutil.rmtree(partial, ignore_errors=True)


def remove_abandoned_exports(folder: Path) -> None:
    """Remove what killed exports left in a folder."""
    for root in folder.glob(f".{_ANY_UUID}.partial/{ROOT}"):
        partial = root.parent
        with suppress(OSError):  # it is another user's, or has just been finished
            if not is_locked(partial / EXPORT_LOCK):
                shutil.rmtree(partial)


def _exit_on_signal(number: int, _frame: object) -> None:
    sys.exit(128 + number)  # as a shell reports a process that a signal ended
