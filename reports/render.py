"""Write a table's figures as CSV, and in the paper's shape as Markdown and LaTeX.

Users' text stays text in all three.
"""

import csv
import io
import re

from reports.results import Figure

COLUMNS = ("method", "setting", "metric", "value", "std", "n", "data", "source")
METRIC_NAMES = {
    "top1": "Top-1",
    "cmap": "cMAP",
    "f1": "F1",
    "macro_f1": "Macro-F1",
    "delta_majority_f1": "Δ majority F1",
    "delta_action_f1": "Δ action F1",
    "delta_majority_macro_f1": "Δ majority macro-F1",
    "delta_action_macro_f1": "Δ action macro-F1",
}
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"}
    | {"*": "{*}", "Δ": r"$\Delta$", "→": r"$\rightarrow$", "±": r"$\pm$", "\n": " "}
)


def as_csv(figures: list[Figure]) -> str:
    def cell(value: object) -> object:
        if isinstance(value, float):
            return f"{value:z.4f}"
        # A spreadsheet would run this as a formula.
        return f"'{value}" if str(value).lstrip().startswith(("=", "+", "-", "@")) else value

    text = io.StringIO()
    rows = ([cell(getattr(figure, name)) for name in COLUMNS] for figure in figures)
    csv.writer(text, lineterminator="\n").writerows([COLUMNS, *rows])
    return text.getvalue()


def as_markdown(title: str, notes: list[str], figures: list[Figure]) -> str:
    def escape(text: str) -> str:
        return re.sub(r"[\\`*\[\]<>|&~$]|(?<!\w)_|_(?!\w)", r"\\\g<0>", text.replace("\n", " "))

    headings, metrics, rows = _grid(figures)
    header = ["Method", *(f"{h}: {m}" for h, m in zip(headings, metrics, strict=True))]
    lines = [f"| {' | '.join(map(escape, row))} |" for row in [header, *rows]]
    lines.insert(1, "|---|" + "--:|" * len(metrics))
    paragraphs = [f"# {escape(title)}", "\n".join(lines), *map(escape, _all_notes(notes, figures))]
    return "\n\n".join(paragraphs) + "\n"


def as_latex(title: str, notes: list[str], figures: list[Figure]) -> str:
    def line(cells: list[str]) -> str:
        return " & ".join(cell.translate(_LATEX) for cell in cells) + r" \\"

    headings, metrics, rows = _grid(figures)
    spans = [
        rf"\multicolumn{{{headings.count(heading)}}}{{c}}{{{heading.translate(_LATEX)}}}"
        for heading in dict.fromkeys(headings)
    ]
    caption = " ".join([f"{title}.", *_all_notes(notes, figures)]).translate(_LATEX)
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


def _grid(figures: list[Figure]) -> tuple[list[str], list[str], list[list[str]]]:
    """Return each column's setting and metric, and a row of texts for each method."""
    settings = list(dict.fromkeys(figure.heading for figure in figures))
    found = dict.fromkeys((figure.heading, figure.metric) for figure in figures)
    columns = sorted(found, key=lambda c: (settings.index(c[0]), list(METRIC_NAMES).index(c[1])))
    rows: dict[tuple[str, str], dict[tuple[str, str], str]] = {}
    for figure in figures:
        cells = rows.setdefault((figure.method, figure.title), {})
        cells[figure.heading, figure.metric] = _text(figure)
    body = [[title, *(cells.get(c, "") for c in columns)] for (_, title), cells in rows.items()]
    return [heading for heading, _ in columns], [METRIC_NAMES[m] for _, m in columns], body


def _text(figure: Figure) -> str:
    if figure.value is None:
        return "n/a"
    return f"{figure.value:z.1f}" + ("" if figure.std is None else f" ± {figure.std:.1f}")


def _all_notes(notes: list[str], figures: list[Figure]) -> list[str]:
    counts = sorted({figure.n for figure in figures if figure.n})
    spread = " or ".join(map(str, counts))
    method = "one split" if counts == [1] else f"mean ± standard deviation over {spread} splits"
    lost = {f"{f.title}, {f.heading}: {f.missing} of {f.listed}": 0 for f in figures if f.missing}
    reasons = {f"{f.title}, {f.heading} is {f.source}.": 0 for f in figures if f.value is None}
    missing = f"Missing test clips: {'; '.join(lost)}." if lost else "No test clip was missing."
    return [f"In percent; {method}. {missing}", *reasons, *notes]
