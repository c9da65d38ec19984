"""Refuse labels and values that are spelt almost alike, and so may be one or two."""

import unicodedata
from collections.abc import Iterable
from pathlib import Path

from motion.core.clips import TEST, TRAIN, UNUSED, VAL, Clip
from motion.core.errors import InputError
from motion.datasets.tables.spreadsheet import column_name
from motion.store.format.tables import ClipRow

# What people call the sides of a split, in a table's cells or in folders' names.
SPLIT_SPELLINGS = {
    "train": TRAIN,
    "training": TRAIN,
    "val": VAL,
    "valid": VAL,
    "validation": VAL,
    "dev": VAL,
    "test": TEST,
    "testing": TEST,
    "unused": UNUSED,
}
_ADVICE = "Spell them alike if they are the same, and clearly apart if not."


class Spellings:
    """The values that a dataset has had so far, in each column."""

    def __init__(self) -> None:
        # For each column and simplified value: the first spelling, and where it stood.
        self._first: dict[tuple[str, str], tuple[str, str]] = {}

    def add(self, column: str, value: str, where: str) -> None:
        """Note a value, or raise `InputError` if it was spelt otherwise before."""
        first, first_place = self._first.setdefault((column, _simplify(value)), (value, where))
        if first != value:
            raise InputError(
                f"{where}: the {column} {value!r} is spelt {first!r} at {first_place}. {_ADVICE}"
            )


def check_spellings(clips: Iterable[Clip], rows: Iterable[ClipRow], store: Path) -> None:
    """Refuse a label or a value of new clips that a store has only in another case or spacing.

    Args:
        clips: The clips that are to join the store.
        rows: The rows that stay in it.
        store: Its folder, for the message.
    """
    stored = _values_by_column(rows)
    spellings = {(column, _simplify(value)): value for column, value in stored}
    for column, value in sorted(_values_by_column(clips) - stored):
        other = spellings.get((column, _simplify(value)))
        if other:
            raise InputError(f"the {column} {value!r} is spelt {other!r} in {store}. {_ADVICE}")


def _simplify(value: str) -> str:
    """Return what is left of a value without its case, spacing, wide letters and last full stop."""
    return column_name(unicodedata.normalize("NFKC", value).removesuffix("."))


def _values_by_column(rows: Iterable[Clip | ClipRow]) -> set[tuple[str, str]]:
    values = set()
    for row in rows:
        values.add(("label", row.label))
        values.update(row.attributes.items())
    return values
