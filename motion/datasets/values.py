"""Give an attribute's values one spelling, whatever a spreadsheet made of them."""

import re
from collections import Counter
from collections.abc import Collection
from decimal import Decimal

from motion.core.errors import a_few

# Nan and Na are names.
UNKNOWN = frozenset("N/A n/a N/a NA na <NA> nan NaN NAN NULL ? #N/A #DIV/0! #VALUE!".split())


class AttributeValues:
    """Counts the values that it takes for unknown. Those in `keep` stay as they are written."""

    def __init__(self, keep: Collection[str]) -> None:
        self._keep, self._unknown = keep, Counter[tuple[str, str]]()

    def of(self, cells: dict[str, str]) -> dict[str, str]:
        """Return a row's known attributes."""
        known = {}
        for column, value in cells.items():
            if value in self._keep:
                known[column] = value
            elif value in UNKNOWN:
                self._unknown[column, value] += 1
            elif value:
                known[column] = plain_number(value)
        return known

    def notes(self) -> tuple[str, ...]:
        if not self._unknown:
            return ()
        counts = (f"{n:,} {value!r} in {column}" for (column, value), n in self._unknown.items())
        return (
            f"{self._unknown.total():,} attribute value(s) count as unknown: {a_few(counts, 6)}. "
            "To keep one as a value, name it in `--keep`, or in the dataset's key `keep`",
        )


def plain_number(text: str) -> str:
    """Return `31` for `31.0`, `31,00` or `3.1E+01`. Codes such as `007` or `1,200` stay."""
    decimal = re.fullmatch(r"-?(0|[1-9]\d*)([.,]\d+)?([eE][-+]\d\d)?", text)
    if not decimal or re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
        return text
    written = format(Decimal(text.replace(",", ".")), "f")
    plain = written.rstrip("0").removesuffix(".") if "." in written else written
    return "0" if plain == "-0" else plain
