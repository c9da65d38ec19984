"""Check that file locks hold in a folder, as on some shared filesystems they do not.

As a program, this is the second process: it fails unless it is refused the locks.
"""

import errno
import fcntl
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from workflow.doctor.findings import Finding, Findings

LOCK_FUNCTIONS = {"flock": fcntl.flock, "lockf": fcntl.lockf}  # stores use the first, the plan both
_REMEDY = "Work in another folder, or have this one mounted with locks (`flock` on Lustre)."


def check_locks(folders: list[Path]) -> Findings:
    """Hold locks in each folder, and have another process try to take them."""
    for folder in folders:
        with hold_locks(folder) as lock_folder:
            command = [sys.executable, "-P", "-m", __name__, str(lock_folder)]
            rival = subprocess.run(command, check=False)
        yield lock_finding(folder, holds=rival.returncode == 0, between="processes")


@contextmanager
def hold_locks(folder: Path) -> Iterator[Path]:
    """Yield a temporary folder inside `folder`, where this process holds each kind of lock."""
    with tempfile.TemporaryDirectory(prefix=".doctor-", dir=folder) as name, ExitStack() as files:
        lock_folder = Path(name).absolute()
        for kind, take_lock in LOCK_FUNCTIONS.items():
            file = files.enter_context((lock_folder / kind).open("w"))
            try:
                take_lock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError as error:
                raise OSError(f"{folder} has no file locks ({error}). {_REMEDY}") from None
        yield lock_folder


def is_locked_out(lock_folder: Path) -> bool:
    """Tell whether this process is refused all the locks that another took with `hold_locks`."""
    for kind, take_lock in LOCK_FUNCTIONS.items():
        with (lock_folder / kind).open("r+") as file:
            try:
                take_lock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError as error:
                if error.errno in (errno.EAGAIN, errno.EACCES):
                    continue
        return False
    return True


def lock_finding(folder: Path, *, holds: bool, between: str) -> Finding:
    """Return the finding for a folder. `between` names the two that competed for its locks."""
    if holds:
        return Finding("ok", f"file locks hold between {between} in {folder}")
    return Finding("problem", f"locks do not hold between {between} in {folder}. {_REMEDY}")


if __name__ == "__main__":
    sys.exit(0 if is_locked_out(Path(sys.argv[1])) else 1)
