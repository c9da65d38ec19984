"""Write a table as Markdown that reads well both as plain text and rendered.

Markdown has no cell that spans columns, and only one row of headings. So a group's heading stands
above its first column, with empty cells after it, and lower headings are rows in italics. In the
plain text, the heading takes the room of those empty cells.
"""

import re

from reports.tables.alignment import ColumnWidths, fit_columns, one_line, padding
from reports.tables.blocks import Block, Span
from reports.tables.grid import Grid

# Markup, and an underscore at either end of a word. One within a word is no markup.
_SPECIAL = re.compile(r"[\\`*\[\]<>|&~$#]|(?<!\w)_|_(?!\w)")
# What would make a list or a rule of a paragraph that starts with it.
_LIST_MARK = re.compile(r"^(\d*)([-+.)])(?=[ -]|$)")
_GAP = len(" | ")


def as_markdown(grid: Grid) -> str:
    """Return a Markdown page of the title, the table and its notes."""
    paragraphs = [f"# {_escape(grid.title)}"]
    if grid.demo:
        paragraphs.append(_emphasise(grid.demo, "**"))
    for block in grid.blocks:
        if block.label:
            paragraphs.append(f"## {block.label}")
        paragraphs.append(_table(block))
    for heading, sentences in (("Notes", grid.notes), ("Terms", grid.definitions)):
        if sentences:
            items = ["- " + _LIST_MARK.sub(r"\1\\\2", _escape(text)) for text in sentences]
            paragraphs += [f"## {heading}", "\n".join(items)]
    return "\n\n".join(paragraphs) + "\n"


def _table(block: Block) -> str:
    """Return a block as a table, whose column 0 has the rows' titles."""
    n_columns = 1 + len(block.headings)
    top, *lower = block.header_rows()
    header = [_cell(_escape(block.corner), 0), *(_heading(span, "") for span in top)]
    body = [[_cell("", 0), *(_heading(span, "*") for span in spans)] for spans in lower]
    for section in block.sections:
        if section.label:
            body.append([Span(_emphasise(section.label, "**"), range(n_columns))])
        for line in section.lines:
            texts = [line.title, *line.figures]
            body.append([_cell(_escape(text), column) for column, text in enumerate(texts)])

    # A span needs room for the bars of its empty cells too.
    with_bars = [
        Span(span.text + "|" * (len(span.columns) - 1), span.columns)
        for row in [header, *body]
        for span in row
    ]
    fitted = fit_columns(with_bars, n_columns, _GAP)
    title_rule, *figure_rules = ["-" * (width + 1) for width in fitted.widths]
    rule = f"|:{title_rule}|" + "".join(f"{dashes}:|" for dashes in figure_rules)
    return "\n".join([_row(header, fitted), rule, *(_row(row, fitted) for row in body)])


def _cell(text: str, column: int) -> Span:
    return Span(text, range(column, column + 1))


def _heading(span: Span, emphasis: str) -> Span:
    columns = range(span.columns.start + 1, span.columns.stop + 1)
    return Span(_emphasise(span.text, emphasis), columns)


def _row(spans: list[Span], fitted: ColumnWidths) -> str:
    row = "|"
    for span in spans:
        n_cells = len(span.columns)
        spaces = padding(span.text, fitted.across(span.columns) - (n_cells - 1))
        is_figure = n_cells == 1 and span.columns.start > 0
        text = spaces + span.text if is_figure else span.text + spaces
        row += f" {text} " + "|" * n_cells
    return row


def _emphasise(text: str, mark: str) -> str:
    escaped = _escape(text)
    return f"{mark}{escaped}{mark}" if escaped else ""


def _escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", one_line(text))
