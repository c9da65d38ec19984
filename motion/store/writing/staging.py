"""Change several files of a store all at once, or not at all. Callers hold the store's lock.

The new files are written to a folder of their own. Renaming that folder commits them, and then they
move into place. Whoever takes the lock next finishes the move if it was cut short.
"""

import shutil
from collections.abc import Mapping
from pathlib import Path

from motion.core.files import write_text
from motion.store.format.paths import COMMITTED, ROOT, STAGED


def write_all_at_once(store: Path, files: Mapping[str, str]) -> None:
    """Write the text of each file, by its path in the store. An unchanged file is left alone."""
    staged = store / STAGED
    try:
        for name, text in files.items():
            path = store / name
            if not path.is_file() or path.read_bytes() != text.encode():
                write_text(staged / name, text)
        if staged.exists():
            staged.rename(store / COMMITTED)
    finally:
        finish_or_discard(store)


def finish_or_discard(store: Path) -> None:
    """Move the files of a committed change into place, and forget a change that was not."""
    if (store / STAGED).exists():
        shutil.rmtree(store / STAGED)
    committed = store / COMMITTED
    if not committed.exists():
        return
    names = [path.relative_to(committed) for path in committed.rglob("*") if path.is_file()]
    # The root goes last, because it tells readers that the other files are there.
    for name in sorted(names, key=lambda name: (name == Path(ROOT), name)):
        (store / name).parent.mkdir(parents=True, exist_ok=True)
        (committed / name).replace(store / name)
    shutil.rmtree(committed)
