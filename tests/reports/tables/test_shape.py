"""The shape of a rendered table: grouped headings, and additions set apart."""

import pytest
from markdown_it import MarkdownIt

from reports.core.estimates import Estimate, Interval, Result
from reports.metrics import find_metric
from reports.tables.grid import make_grid
from reports.tables.latex import as_latex
from reports.tables.markdown import as_markdown
from reports.tables.terminal import as_text
from reports.tables.titles import shorten_titles
from tests.reports.cells import WrittenTable, make_table


def result(title, heading, *, is_added=False, citation=None, **values):
    outcomes = {
        find_metric(name).name: Estimate(value, interval=Interval(1, 99), citation=citation)
        for name, value in values.items()
    }
    return Result(title, heading, title, heading, [], list(values), outcomes, is_added)


def grid_of(*results, **changes):
    return make_grid(make_table(**changes), list(results))


@pytest.fixture
def leakage():
    """The order of the results is not that of the sections."""
    return grid_of(
        result("Theirs", "a → b", citation="A 2020", f1=9),
        result("Panel", "a → b", is_added=True, f1=5, delta_action_f1=-6, macro_f1=7),
        result("Net", "a → b", f1=1, delta_action_f1=2, macro_f1=3),
        result("Net", "b → a", f1=10, delta_action_f1=20, macro_f1=30),
        added_metrics=["macro_f1"],
        demo="A demo.",
    )


def test_a_terminal_shows_the_papers_table_and_then_our_additions(leakage):
    assert as_text(leakage, width=100).splitlines() == [
        "T",
        "",
        "The paper's metrics",
        "───────────────────────────────────────",
        "              a → b          b → a",
        "          ─────────────  ──────────────",
        "           F1  Δ action    F1  Δ action",
        "───────────────────────────────────────",
        "The paper's rows, measured here",
        "  Net     1.0       2.0  10.0      20.0",
        "Our additional rows",
        "  Panel   5.0      -6.0",
        "Published, not measured here",
        "  Theirs  9.0",
        "───────────────────────────────────────",
        "",
        "Our additional metrics",
        "──────────────────────",
        "Macro-F1  a → b  b → a",
        "──────────────────────",
        "The paper's rows, measured here",
        "  Net       3.0   30.0",
        "Our additional rows",
        "  Panel     7.0",
        "──────────────────────",
        "",
        "- Published figures are from: A 2020.",
        "",
        "A demo.",
    ]


def test_markdown_is_aligned_as_text_and_keeps_its_columns_when_rendered(leakage):
    markdown = as_markdown(leakage)
    assert WrittenTable([], markdown, "").cells[:4] == [
        ["", "a → b", "", "b → a", ""],
        ["", "F1", "Δ action", "F1", "Δ action"],
        ["The paper's rows, measured here", "", "", "", ""],
        ["Net", "1.0", "2.0", "10.0", "20.0"],
    ]
    tables = [part.splitlines() for part in markdown.split("\n\n") if part.startswith("|")]
    assert [len(set(map(len, lines))) for lines in tables] == [1, 1]


def test_latex_spans_and_underlines_each_group(leakage):
    latex = as_latex(leakage)
    assert r" & \multicolumn{2}{c}{a $\rightarrow$ b} & \multicolumn{2}{c}{b " in latex
    assert r"\cmidrule(lr){2-3} \cmidrule(lr){4-5}" in latex
    assert "\\midrule\n" + r"\multicolumn{5}{l}{\textit{Our additional rows}} \\" in latex
    assert r"\caption{T. A demo.}" in latex


def test_only_the_terms_that_a_table_uses_are_defined(leakage):
    assert [text.split()[0] for text in leakage.definitions] == ["F1", "Macro-F1"]
    (definition,) = grid_of(result("Net", "a", macro_f1=1)).definitions
    assert definition.startswith("Macro-F1")


def test_headings_that_are_the_same_up_to_a_comma_are_grouped():
    headings = ["ucf, 1-shot", "hmdb, 1-shot", "ucf, 5-shot"]
    (block,) = grid_of(*(result("Net", text, top1=n) for n, text in enumerate(headings))).blocks
    assert block.corner == "Top-1"
    assert block.headings == [("ucf", "1-shot"), ("ucf", "5-shot"), ("hmdb", "1-shot")]
    assert block.lines[0].figures == ["0.0", "2.0", "1.0"]


def test_an_added_interval_leaves_its_metric_with_the_papers():
    measured = result("Net", "a", top1_low=0, top1_high=0, top1=50)
    own, added = grid_of(measured, added_metrics=["top1_low"]).blocks
    assert own.lines[0].figures == ["50.0"]
    assert added.lines[0].figures == ["1.0 to 99.0"]


def test_a_lead_names_its_metric_where_a_table_has_two():
    (block,) = grid_of(result("Net", "a", f1=1, macro_f1=2, delta_action_f1=3)).blocks
    assert block.headings[-1] == ("a", "Δ action F1")


@pytest.mark.parametrize("width", [20, 40, 60])
def test_a_narrow_terminal_gets_every_figure_in_parts(width):
    results = [result("Net", f"set{n}", cmap=100 + n, f1=200 + n, top1=300 + n) for n in range(4)]
    text = as_text(grid_of(*results), width)
    assert max(map(len, text.splitlines())) <= width
    figures = [float(word) for word in text.split() if word.endswith(".0")]
    assert figures == [start + n for n in range(4) for start in (300, 100, 200)]


def test_a_wide_table_has_a_block_for_each_heading_with_its_own_rows():
    results = [result(f"Net {n}", f"set{n}", cmap=1, f1=2, top1=3) for n in range(5)]
    titles = [[line.title for line in block.lines] for block in grid_of(*results).blocks]
    assert titles == [[f"Net {n}"] for n in range(5)]


def test_users_text_is_no_markup_and_no_terminal_command():
    notes = ["# One", "1. Two", "- Three", "---", "Four\n\n    five"]
    grid = grid_of(result("Net\x1b[2J\n歩行", "*a|b*", top1=1), notes=notes)
    page = MarkdownIt("commonmark").enable("table").render(as_markdown(grid))
    for text in ["# One", "1. Two", "- Three", "---", "Four five"]:
        assert f"<li>{text}</li>" in page
    assert ">*a|b*</th>" in page
    # The two Japanese characters take four places.
    assert "              Top-1\n───────────────────\nNet [2J 歩行    1.0\n" in as_text(grid, 100)


def test_what_all_rows_have_in_common_moves_to_a_note():
    titles = ["Probe on I3D (compact), flow", "CDTD, CE on I3D (compact), flow, lag=2"]
    shortened = shorten_titles(titles, encoders={"I3D (compact), flow"})
    assert list(shortened.short.values()) == ["Probe", "CDTD, CE, lag=2"]
    assert shortened.notes == ["Every measured row reads the features of I3D (compact), flow."]

    shortened = shorten_titles(["R(2+1)D (width 2), RGB", "CDTD, CE on X3D (small), MHI"], set())
    assert list(shortened.short.values()) == ["R(2+1)D, RGB", "CDTD, CE on X3D, MHI"]
    assert shortened.notes == ["The models' full names are: R(2+1)D (width 2); X3D (small)."]


@pytest.mark.parametrize(
    "titles",
    [
        ["I3D, flow, as_published", "I3D (compact), flow, as_trained"],
        ["I3D (from scratch), flow", "I3D (compact), MHI"],
        ["gender 0 (unidentifiable)", "CLIP head (no latents)"],
        ["Probe on ViT, RGB", "Majority"],
    ],
)
def test_words_that_tell_rows_apart_stay(titles):
    shortened = shorten_titles(titles, encoders={"ViT, RGB"})
    assert list(shortened.short.values()) == titles
    assert not shortened.notes
