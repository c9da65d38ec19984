"""Write a table as plain text, for a terminal."""

import textwrap

from reports.tables.alignment import ColumnWidths, fit_columns, one_line, padding, text_width
from reports.tables.blocks import Block, Span
from reports.tables.grid import Grid

MAX_PROSE_WIDTH = 100
# A column's own heading is broken into lines of about this width.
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

    spans = [span for row in upper for span in row]
    for texts in [*lowest_lines, *(line.figures for line in block.lines)]:
        spans += [Span(text, range(column, column + 1)) for column, text in enumerate(texts)]
    fitted = fit_columns(spans, len(block.headings), len(_GAP))

    # Each row is what stands on the left, and what stands in the columns.
    header = []
    for row in upper:
        header += [("", _centred(row, fitted)), ("", _underlines(row, fitted))]
    header += [("", _right_aligned(texts, fitted)) for texts in lowest_lines[:-1]]
    header.append((one_line(block.corner), _right_aligned(lowest_lines[-1], fitted)))
    body = []
    for section in block.sections:
        indent = "  " if section.label else ""
        if section.label:
            body.append((section.label, ""))
        for line in section.lines:
            body.append((indent + one_line(line.title), _right_aligned(line.figures, fitted)))

    left_width = max(text_width(left) for left, _ in [*header, *body])

    def join(rows: list[tuple[str, str]]) -> list[str]:
        return [(left + padding(left, left_width) + _GAP + right).rstrip() for left, right in rows]

    rule = _RULE * (left_width + len(_GAP) + fitted.across(range(len(block.headings))))
    label = [block.label] if block.label else []
    return [*label, rule, *join(header), rule, *join(body), rule]


def _break_headings(headings: list[str]) -> list[list[str]]:
    """Return the lines of some headings side by side. They all end in the last line."""
    broken = [_wrap(heading, _HEADING_WIDTH) or [""] for heading in headings]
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
