"""What the table's job writes."""

from reports.specs.published import PublishedFigures
from reports.specs.table import Trial
from tests.reports.cells import make_cell, scored_trial, write_table


def two_splits(folder):
    """The first gets all four right. The second scores two clips, and gets one right."""
    return [scored_trial(folder / "1", "0123", "aaab"), scored_trial(folder / "2", "03", "aa")]


def test_a_figure_is_a_mean_over_splits_and_says_what_was_missing(tmp_path):
    written = write_table(tmp_path, make_cell(two_splits(tmp_path)))
    assert (tmp_path / "t.csv").read_text() == (
        "method,setting,metric,value,std,n,data,source\n"
        "net,p_to_q,top1,75.0000,35.3553,2,p + q (2 of 8 test clips missing),measured\n"
    )
    assert written.cells == [["", "p → q"], ["", "Top-1"], ["Net", "75.0 ± 35.4"]]
    assert "Missing test clips: Net, p → q: 2 of 8." in written.markdown
    assert r"Net & 75.0 $\pm$ 35.4 \\" in written.latex


def test_an_interval_is_two_rows_of_the_csv_and_one_column_of_the_table(tmp_path):
    trial = scored_trial(tmp_path / "scores", "0123", "aaab")
    written = write_table(tmp_path, make_cell([trial], metrics=["top1_high", "top1_low", "top1"]))
    # Four clips out of four are right, so the interval starts at the fourth root of 2.5%.
    assert [row["value"] for row in written.rows] == ["100.0000", "39.7635", "100.0000"]
    assert written.cells[1:] == [["", "Top-1", "95% interval"], ["Net", "100.0", "39.8 to 100.0"]]


def test_identical_trials_are_noted(tmp_path):
    trials = [scored_trial(tmp_path / str(n), "0123", "aabb") for n in range(3)]
    written = write_table(tmp_path, make_cell(trials))
    assert ["Net", "75.0"] in written.cells
    assert "identical count once, which leaves: Net, p → q: 1 of 3." in written.markdown


def test_a_figure_that_does_not_exist_is_unavailable_with_its_reason(tmp_path):
    cell = make_cell([Trial(split="t")], method="always_positive", targets=["who"], metrics=["f1"])
    written = write_table(tmp_path, cell)
    assert written.rows[0]["value"] == ""
    assert written.rows[0]["source"] == "unavailable: who has no positive class"
    assert ["Net", "n/a"] in written.cells


def test_a_published_figure_stands_only_beside_the_same_setting(tmp_path):
    paper = PublishedFigures(
        table="t",
        citation="A 2020",
        settings=["p_to_q", "elsewhere"],
        figures={"Their Net": [1.5, 2.5]},
    )
    written = write_table(tmp_path, make_cell(two_splits(tmp_path)), published=[paper])
    published_lines = (tmp_path / "t.csv").read_text().splitlines()[2:]
    assert published_lines == ["published_their_net,p_to_q,top1,1.5000,,,p_to_q,published: A 2020"]
    assert "Published figures are from: A 2020." in written.markdown


def test_users_text_stays_text(tmp_path):
    title = r"<b>a|b</b> *c* \input{x} 5%_#"
    written = write_table(tmp_path, make_cell(two_splits(tmp_path), setting="=1+1", title=title))
    assert written.rows[0]["setting"] == "'=1+1"
    assert written.cells[-1][0] == title
    assert r"\textbackslash{}input\{x\} 5\%\_\#" in written.latex
