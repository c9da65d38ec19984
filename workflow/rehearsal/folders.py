"""The rehearsal's working folder, which shares nothing with the real run's."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock, Timeout

from motion.core.errors import InputError
from motion.core.files import write_text
from motion.core.layout import CACHE, RESULTS, SNAKEMAKE
from workflow.jobs.environment import PROJECT
from workflow.layouts.files import OWN_TABLES
from workflow.layouts.table import TableLayout

TABLE = "not-a-result"
MARKER = Path("REHEARSAL.txt")
SNAKEFILE = Path("Snakefile")
CONFIG_FILE = Path("rehearsal.yaml")
ESTIMATE = Path("estimate.txt")
TIMINGS = CACHE / "timings"

_NOTICE = (
    "`motion rehearse` made this folder. Its models have seen a few clips for a few steps, so\n"
    "nothing here is a result. The next rehearsal deletes it all, and so may you.\n"
)


def check_replaceable(folder: Path) -> None:
    """Raise `InputError` unless the folder is new, empty, or an earlier rehearsal's."""
    if not folder.exists() or (folder / MARKER).is_file():
        return
    if not folder.is_dir() or any(folder.iterdir()):
        raise InputError(f"{folder} exists already, and is no rehearsal's. Name another --folder.")


@contextmanager
def claim_and_empty(folder: Path) -> Iterator[None]:
    """Lock the folder, and delete what an earlier rehearsal made, so that every job runs anew."""
    write_text(folder / MARKER, _NOTICE)
    try:
        lock = FileLock(folder / ".lock", timeout=0).acquire()
    except Timeout:
        raise InputError(f"another rehearsal is running in {folder}") from None
    with lock:
        (folder / ESTIMATE).unlink(missing_ok=True)
        for output in (folder / RESULTS, folder / CACHE, folder / SNAKEMAKE):
            if output.is_symlink():
                output.unlink()  # it may lead to the real run's
            elif output.exists():
                shutil.rmtree(output)
        yield


def write_workflow(user_config: dict[str, Any], layout: TableLayout) -> None:
    """Give the current folder a Snakefile, its config, and the table to build."""
    write_text(SNAKEFILE, f"include: {str(PROJECT / 'workflow/Snakefile')!r}\n")
    write_text(CONFIG_FILE, yaml.safe_dump(user_config, allow_unicode=True, sort_keys=False))
    table = layout.model_dump(mode="json", exclude_unset=True)
    write_text(OWN_TABLES / f"{TABLE}.yaml", yaml.safe_dump(table, sort_keys=False))
