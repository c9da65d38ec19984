"""Write a table's results as CSV, and in the paper's shape as Markdown and LaTeX.

Users' text stays text in all three.
"""

import csv
import io
import re

from motion.core.files import spreadsheet_text
from reports.grid import Grid
from reports.results import Result

COLUMNS = ("method", "setting", "metric", "value", "std", "n", "data", "source")
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"}
    | {"*": "{*}", "Δ": r"$\Delta$", "→": r"$\rightarrow$", "±": r"$\pm$", "\n": " "}
    | {"†": r"$^\dagger$"}
)


def as_csv(results: list[Result]) -> str:
    def cell(value: object) -> object:
        if isinstance(value, float):
            return f"{value:z.4f}"
        return spreadsheet_text(value) if isinstance(value, str) else value

    text = io.StringIO()
    rows = ([cell(getattr(result, name)) for name in COLUMNS] for result in results)
    csv.writer(text, lineterminator="\n").writerows([COLUMNS, *rows])
    return text.getvalue()


def as_markdown(grid: Grid) -> str:
    def escape(text: str) -> str:
        return re.sub(r"[\\`*\[\]<>|&~$]|(?<!\w)_|_(?!\w)", r"\\\g<0>", text.replace("\n", " "))

    title, headings, metrics, rows, notes = grid
    header = ["Method", *(f"{h}: {m}" for h, m in zip(headings, metrics, strict=True))]
    lines = [f"| {' | '.join(map(escape, row))} |" for row in [header, *rows]]
    lines.insert(1, "|---|" + "--:|" * len(metrics))
    paragraphs = [f"# {escape(title)}", "\n".join(lines), *map(escape, notes)]
    return "\n\n".join(paragraphs) + "\n"


def as_latex(grid: Grid) -> str:
    def line(cells: list[str]) -> str:
        return " & ".join(cell.translate(_LATEX) for cell in cells) + r" \\"

    title, _, metrics, rows, notes = grid
    spans = [
        rf"\multicolumn{{{n}}}{{c}}{{{text.translate(_LATEX)}}}" for text, n in grid.spans().items()
    ]
    caption = " ".join([f"{title}.", *notes]).translate(_LATEX)
    lines = [
        "% Needs the booktabs and graphicx packages.",
        r"\begin{table*}",
        rf"\caption{{{caption}}}",
        r"\resizebox{\linewidth}{!}{%",
        rf"\begin{{tabular}}{{l{'r' * len(metrics)}}}",
        r"\toprule",
        " & ".join(["", *spans]) + r" \\",
        line(["Method", *metrics]),
        r"\midrule",
        *map(line, rows),
        r"\bottomrule",
        r"\end{tabular}}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"
