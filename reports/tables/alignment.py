"""Pad plain text into columns, for a font in which all letters are equally wide."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from reports.tables.blocks import Span


class ColumnWidths(NamedTuple):
    """The width of each column, and that of the `gap` between two columns."""

    widths: list[int]
    gap: int

    def across(self, columns: range) -> int:
        """Return the width of some neighbouring columns, with the gaps between them."""
        return sum(self.widths[column] for column in columns) + self.gap * (len(columns) - 1)


def fit_columns(spans: Sequence[Span], n_columns: int, gap: int) -> ColumnWidths:
    """Return the narrowest columns in which each text fits. A long one widens its first column."""
    fitted = ColumnWidths([0] * n_columns, gap)
    for span in sorted(spans, key=lambda span: len(span.columns)):
        lacking = text_width(span.text) - fitted.across(span.columns)
        fitted.widths[span.columns.start] += max(lacking, 0)
    return fitted


def one_line(text: str) -> str:
    """Return a text with spaces in place of its line breaks and other control characters."""
    letters = [" " if unicodedata.category(letter) == "Cc" else letter for letter in text]
    return " ".join("".join(letters).split())


def text_width(text: str) -> int:
    """Return how many places a text takes. A Chinese character takes two, and an accent none."""
    letters = [letter for letter in text if not unicodedata.combining(letter)]
    return len(letters) + sum(unicodedata.east_asian_width(letter) in "WF" for letter in letters)


def padding(text: str, width: int) -> str:
    """Return the spaces that make a text as wide as this."""
    return " " * (width - text_width(text))
