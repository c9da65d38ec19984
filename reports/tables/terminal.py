"""Write a table as plain text, for a terminal."""

import re
import textwrap

from reports.tables.alignment import ColumnWidths, fit_columns, one_line, padding, text_width
from reports.tables.blocks import Block, Span
from reports.tables.grid import Grid

MAX_PROSE_WIDTH = 100
# A column's own heading is broken after a comma, and into lines of about this width.
_HEADING_WIDTH = 14
_GAP = "  "
_RULE = "─"


def as_text(grid: Grid, width: int) -> str:
    """Return the title, the table and its notes, but not its definitions.

    A block that is wider than `width` is shown in parts, one under the other. The demo warning
    comes last, so that it stays on the screen.
    """
    prose_width = min(width, MAX_PROSE_WIDTH)
    paragraphs = [_wrap(grid.title, prose_width)]
    for block in grid.blocks:
        paragraphs += [_draw(part) for part in _split_to_fit(block, width)]
    if grid.notes:
        notes = [_wrap(note, prose_width, bullet="- ") for note in grid.notes]
        paragraphs.append([line for note in notes for line in note])
    if grid.demo:
        paragraphs.append(_wrap(grid.demo, prose_width))
    return "\n\n".join("\n".join(lines) for lines in paragraphs) + "\n"


def _split_to_fit(block: Block, width: int) -> list[Block]:
    """Split a block between its groups of columns, and within a group only if that is too wide."""

    def fits(columns: range) -> bool:
        return max(map(text_width, _draw(block.select(columns)))) <= width

    pieces = []
    for group in block.groups():
        pieces += [group] if fits(group) else [range(column, column + 1) for column in group]
    parts = [pieces[0]]
    for piece in pieces[1:]:
        joined = range(parts[-1].start, piece.stop)
        if fits(joined):
            parts[-1] = joined
        else:
            parts.append(piece)
    return [block.select(columns) for columns in parts]


def _draw(block: Block) -> list[str]:
    """Return the lines of a block: its label, its headings, and its sections between rules."""
    *upper, lowest = block.header_rows()
    upper = [[Span(one_line(span.text), span.columns) for span in spans] for spans in upper]
    lowest_lines = _break_headings([span.text for span in lowest])

    cells = [span for spans in upper for span in spans]
    for texts in [*lowest_lines, *(line.figures for line in block.lines)]:
        cells += [Span(text, range(column, column + 1)) for column, text in enumerate(texts)]
    fitted = fit_columns(cells, len(block.headings), len(_GAP))

    indent = "  " if any(section.label for section in block.sections) else ""
    titles = [block.corner, *(indent + one_line(line.title) for line in block.lines)]
    title_width = max(map(text_width, titles))

    def row(title: str, columns: str) -> str:
        return (title + padding(title, title_width) + _GAP + columns).rstrip()

    rule = _RULE * (title_width + len(_GAP) + fitted.across(range(len(block.headings))))
    lines = [block.label, rule] if block.label else [rule]
    for spans in upper:
        lines += [row("", _centred(spans, fitted)), row("", _underlines(spans, fitted))]
    lines += [row("", _right_aligned(texts, fitted)) for texts in lowest_lines[:-1]]
    lines += [row(block.corner, _right_aligned(lowest_lines[-1], fitted)), rule]
    for section in block.sections:
        if section.label:
            lines.append(section.label)
        for line in section.lines:
            lines.append(row(indent + one_line(line.title), _right_aligned(line.figures, fitted)))
    return [*lines, rule]


def _break_headings(headings: list[str]) -> list[list[str]]:
    """Return the lines of some headings side by side. They all end in the last line."""
    broken = []
    for heading in headings:
        longest_word = max(map(len, heading.split()), default=0)
        width = max(_HEADING_WIDTH, longest_word + len(" →"))  # no arrow gets a line of its own
        parts = re.split("(?<=,) ", heading)
        broken.append([line for part in parts for line in _wrap(part, width)] or [""])
    height = max(map(len, broken))
    padded = [[""] * (height - len(lines)) + lines for lines in broken]
    return [list(texts) for texts in zip(*padded, strict=True)]


def _right_aligned(texts: list[str], fitted: ColumnWidths) -> str:
    cells = zip(texts, fitted.widths, strict=True)
    return _GAP.join(padding(text, width) + text for text, width in cells)


def _centred(spans: list[Span], fitted: ColumnWidths) -> str:
    cells = []
    for span in spans:
        spaces = padding(span.text, fitted.across(span.columns))
        half = len(spaces) // 2
        cells.append(spaces[:half] + span.text + spaces[half:])
    return _GAP.join(cells)


def _underlines(spans: list[Span], fitted: ColumnWidths) -> str:
    return _GAP.join((_RULE if span.text else " ") * fitted.across(span.columns) for span in spans)


def _wrap(text: str, width: int, bullet: str = "") -> list[str]:
    return textwrap.wrap(
        one_line(text),
        width,
        initial_indent=bullet,
        subsequent_indent=" " * len(bullet),
        break_long_words=False,
        break_on_hyphens=False,
    )
