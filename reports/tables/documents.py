"""Write a table in a paper's shape, as Markdown and as LaTeX."""

import re

from reports.tables.grid import Grid

# Markup, and an underscore at either end of a word. One within a word is no markup.
_MARKDOWN_SPECIAL = re.compile(r"[\\`*\[\]<>|&~$]|(?<!\w)_|_(?!\w)")
_LATEX_ESCAPES = str.maketrans(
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
        "→": r"$\rightarrow$",
        "±": r"$\pm$",
        "†": r"$^\dagger$",
        "\n": " ",
    }
)


def as_markdown(grid: Grid) -> str:
    """Return a Markdown page of the title, the table and its notes."""
    header = ["Method", *(f"{column.heading}: {column.title}" for column in grid.columns)]
    alignment = "|---|" + "--:|" * len(grid.columns)
    table = [_markdown_row(header), alignment, *map(_markdown_row, grid.rows)]
    paragraphs = [
        f"# {_escape_markdown(grid.title)}",
        "\n".join(table),
        *map(_escape_markdown, grid.notes),
    ]
    return "\n\n".join(paragraphs) + "\n"


def as_latex(grid: Grid) -> str:
    """Return a LaTeX table, whose caption is the title and the notes."""
    caption = _escape_latex(" ".join([f"{grid.title}.", *grid.notes]))
    alignment = "l" + "r" * len(grid.columns)
    headings = [
        rf"\multicolumn{{{span}}}{{c}}{{{_escape_latex(heading)}}}"
        for heading, span in grid.spans().items()
    ]
    lines = [
        "% Needs the booktabs and graphicx packages.",
        r"\begin{table*}",
        rf"\caption{{{caption}}}",
        r"\resizebox{\linewidth}{!}{%",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        " & ".join(["", *headings]) + r" \\",
        _latex_row(["Method", *(column.title for column in grid.columns)]),
        r"\midrule",
        *map(_latex_row, grid.rows),
        r"\bottomrule",
        r"\end{tabular}}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _markdown_row(texts: list[str]) -> str:
    return "| " + " | ".join(map(_escape_markdown, texts)) + " |"


def _escape_markdown(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", text.replace("\n", " "))


def _latex_row(texts: list[str]) -> str:
    return " & ".join(map(_escape_latex, texts)) + r" \\"


def _escape_latex(text: str) -> str:
    return text.translate(_LATEX_ESCAPES)
