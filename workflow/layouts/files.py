"""Find the files that lay tables out."""

import math
from pathlib import Path

from workflow.config.layers import CONFIG

OWN_TABLES = Path("tables")  # in the working folder


def table_files() -> dict[str, Path]:
    """Return each table's file by its name: ours in the papers' order, and then the user's.

    A user's table takes the place of ours of the same name.
    """
    files = {}
    for folder in (CONFIG / "tables", OWN_TABLES):
        paths = [path.relative_to(folder) for path in folder.rglob("[!.]*.yaml")]
        for path in sorted(paths, key=_paper_order):
            files[path.with_suffix("").as_posix()] = folder / path
    return files


def _paper_order(path: Path) -> tuple[int, float, str]:
    """Sort subfolders last, and within each depth `table2` before `table10` before other names."""
    digits = path.stem.removeprefix("table")
    number = int(digits) if digits.isdecimal() else math.inf
    return len(path.parts), number, path.stem
