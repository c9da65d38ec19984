"""The lock under which a store is changed. The system drops it if its holder is killed."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from motion.core.errors import InputError
from motion.core.files import write_text
from motion.store.format.contents import Contents, root_metadata
from motion.store.format.paths import LOCK, ROOT
from motion.store.reading.metadata import read_contents
from motion.store.writing.staging import finish_or_discard
from motion.streams.kinds import Stream


@contextmanager
def lock(store: Path, *, rgb: bool | None = False) -> Iterator[None]:
    """Wait for a store's lock, and hold it. A change that a kill cut short is finished first.

    Args:
        store: The store's folder. If that is new or empty, it becomes a store.
        rgb: Whether it is to hold RGB frames and not motion, or None if either will do.

    Raises:
        InputError: The folder has other things in it, or is a store of the other kind.
    """
    root = store / ROOT
    # Look for other files first: another process that makes the store writes the root before them.
    has_files = store.is_file() or any(store.glob("[!.]*"))
    if has_files and not root.exists():
        raise InputError(f"{store} is not a motion store. Name a new or empty folder.")
    empty = Contents(holds="rgb" if rgb else "motion")
    if root.exists() and read_contents(store).holds != empty.holds and rgb is not None:
        raise InputError(f"{store} cannot take {empty.holds}: RGB and motion are never mixed")

    with FileLock(store / LOCK):
        if not root.exists():
            write_text(root, root_metadata(empty))
        finish_or_discard(store)
        yield


def lock_for_stream(store: Path, stream: Stream) -> AbstractContextManager[None]:
    """Return the lock of a store that is to hold this stream."""
    return lock(store, rgb=not stream.is_motion)


def is_locked(path: Path) -> bool:
    """Tell whether a living process, on any node, holds a lock file."""
    try:
        with FileLock(path, timeout=0):
            return False
    except Timeout:
        return True
