"""A block of a rendered table: columns under grouped headings, and rows in labelled sections."""

from itertools import groupby
from typing import NamedTuple


class Span(NamedTuple):
    """A heading, and the columns that it stands above."""

    text: str
    columns: range


class Line(NamedTuple):
    """A row's title, and its text in each column. That is empty where it has no such figure."""

    title: str
    figures: list[str]


class Section(NamedTuple):
    """Rows of one origin. A table whose rows all have the same origin needs no `label`."""

    label: str
    lines: list[Line]


class Block(NamedTuple):
    """Columns that are shown side by side.

    Attributes:
        label: What stands above the block, if anything.
        corner: What stands above the rows' titles: the metric, if all columns have the same one.
        headings: For each column, its headings from the top down. All columns have equally many.
        sections: Its rows.
    """

    label: str
    corner: str
    headings: list[tuple[str, ...]]
    sections: list[Section]

    @property
    def lines(self) -> list[Line]:
        """The rows of all its sections."""
        return [line for section in self.sections for line in section.lines]

    def header_rows(self) -> list[list[Span]]:
        """Return the rows of headings from the top down. Neighbours share the same heading."""
        n_levels = len(self.headings[0])
        rows = []
        for level in range(n_levels - 1):
            spans = []
            start = 0
            for above, neighbours in groupby(column[: level + 1] for column in self.headings):
                stop = start + len(list(neighbours))
                spans.append(Span(above[level], range(start, stop)))
                start = stop
            rows.append(spans)
        lowest = [Span(column[-1], range(n, n + 1)) for n, column in enumerate(self.headings)]
        return [*rows, lowest]

    def groups(self) -> list[range]:
        """Return the columns under each of the top headings."""
        return [span.columns for span in self.header_rows()[0]]

    def select(self, columns: range) -> "Block":
        """Return a block of some columns, and of the rows that have a figure in them.

        Only a selection that starts at the first column keeps the label.
        """
        sections = []
        for section in self.sections:
            lines = [
                Line(line.title, [line.figures[column] for column in columns])
                for line in section.lines
            ]
            lines = [line for line in lines if any(line.figures)]
            if lines:
                sections.append(Section(section.label, lines))
        return Block(
            label=self.label if columns.start == 0 else "",
            corner=self.corner,
            headings=[self.headings[column] for column in columns],
            sections=sections,
        )
