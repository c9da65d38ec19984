"""Write a table as LaTeX."""

from reports.tables.alignment import one_line
from reports.tables.blocks import Block, Span
from reports.tables.grid import Grid

_ESCAPES = str.maketrans(
    {
        "&": r"\&",
        "%": r"\%",
        "$": r"\$",
        "#": r"\#",
        "_": r"\_",
        "{": r"\{",
        "}": r"\}",
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
        "Δ": r"$\Delta$",
        "β": r"$\beta$",
        "→": r"$\rightarrow$",
        "±": r"$\pm$",
        "†": r"$^\dagger$",
    }
)
# It shrinks a table that is wider than the page, and leaves any other as it is.
_FIT_TO_PAGE = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"


def as_latex(grid: Grid) -> str:
    """Return one float of the table's blocks and notes. Its caption has any demo warning."""
    caption = f"{grid.title}. {grid.demo or ''}"
    lines = [
        "% Needs the booktabs and graphicx packages.",
        r"\begin{table*}",
        r"\centering\small",
        rf"\caption{{{_escape(caption)}}}",
    ]
    for block in grid.blocks:
        if block.label:
            lines.append(rf"\textbf{{{_escape(block.label)}}}\par\smallskip")
        lines += [_FIT_TO_PAGE, *_tabular(block), r"}\par\medskip"]
    lines += [
        r"\parbox{\linewidth}{\scriptsize",
        *map(_escape, [*grid.notes, *grid.definitions]),
        "}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _tabular(block: Block) -> list[str]:
    n_figures = len(block.headings)
    *upper, lowest = block.header_rows()
    lines = [rf"\begin{{tabular}}{{l{'r' * n_figures}}}", r"\toprule"]
    for spans in upper:
        lines.append(_row(["", *map(_spanning_cell, spans)]))
        lines.append(" ".join(_underline(span) for span in spans if span.text))
    lines.append(_row([_escape(block.corner), *(_escape(span.text) for span in lowest)]))
    for section in block.sections:
        lines.append(r"\midrule")
        if section.label:
            label = rf"\textit{{{_escape(section.label)}}}"
            lines.append(_row([rf"\multicolumn{{{1 + n_figures}}}{{l}}{{{label}}}"]))
        lines += [_row(list(map(_escape, [line.title, *line.figures]))) for line in section.lines]
    return [*lines, r"\bottomrule", r"\end{tabular}%"]


def _spanning_cell(span: Span) -> str:
    return rf"\multicolumn{{{len(span.columns)}}}{{c}}{{{_escape(span.text)}}}"


def _underline(span: Span) -> str:
    """LaTeX counts columns from 1, and the first has the rows' titles."""
    return rf"\cmidrule(lr){{{span.columns.start + 2}-{span.columns.stop + 1}}}"


def _row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _escape(text: str) -> str:
    return one_line(text).translate(_ESCAPES)
