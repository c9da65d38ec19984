"""Give an attribute's values one spelling, whatever a spreadsheet made of them."""

import re
from collections import Counter
from collections.abc import Collection
from decimal import Decimal

from motion.core.errors import a_few

# `Nan` and `Na` are not among them, since they are people's names.
UNKNOWN = frozenset("N/A n/a N/a NA na <NA> nan NaN NAN NULL ? #N/A #DIV/0! #VALUE!".split())
_NUMBER = re.compile(r"-?(0|[1-9]\d*)([.,]\d+)?([eE][-+]\d\d)?")
_MAYBE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")
_NOTED_VALUES = 6


class AttributeValues:
    """Reads the attributes of a table's rows, and counts the values that it takes for unknown.

    Args:
        keep: The values that stay as they are written.
    """

    def __init__(self, keep: Collection[str]) -> None:
        self._keep = keep
        self._n_unknown: Counter[tuple[str, str]] = Counter()  # by column and value

    def read(self, cells: dict[str, str]) -> dict[str, str]:
        """Return the known values among a row's cells."""
        known = {}
        for column, value in cells.items():
            if value in self._keep:
                known[column] = value
            elif value in UNKNOWN:
                self._n_unknown[column, value] += 1
            elif value:
                known[column] = _simplify_number(value)
        return known

    def notes(self) -> list[str]:
        """Return a note of the values that were taken for unknown, if there were any."""
        if not self._n_unknown:
            return []
        counts = [
            f"{count:,} {value!r} in {column}" for (column, value), count in self._n_unknown.items()
        ]
        return [
            f"{self._n_unknown.total():,} attribute value(s) count as unknown: "
            f"{a_few(counts, _NOTED_VALUES)}. "
            "To keep one as a value, name it in `--keep`, or in the dataset's key `keep`"
        ]


def _simplify_number(text: str) -> str:
    """Return `31` for `31.0`, `31,00` or `3.1E+01`. Words, and codes such as `007`, stay."""
    if not _NUMBER.fullmatch(text) or _MAYBE_THOUSANDS.fullmatch(text):
        return text
    number = format(Decimal(text.replace(",", ".")), "f")
    if "." in number:
        number = number.rstrip("0").removesuffix(".")
    return "0" if number == "-0" else number
