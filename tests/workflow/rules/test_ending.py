"""How a run ends. Its tables have baselines alone, so that nothing is trained."""

import sys

import pytest

from tests.projects import LAB, command, run, snakemake, write_lab, write_yaml

pytestmark = pytest.mark.slow
LAYOUT = {
    "title": "Mine",
    "added_metrics": ["macro_f1"],
    "rows": [{"method": "majority"}, {"method": "always_positive", "added": True}],
    "columns": [
        {"task": "attack", "target": "lab", "attribute": "tall", "metrics": ["f1", "macro_f1"]}
    ],
}
TARGET = "results/mine.csv"
FILES = [
    "results/mine.csv  every figure, one a row",
    "results/mine.md   this table, with its terms defined",
    "results/mine.tex  the same for LaTeX",
]


@pytest.fixture
def lab(folder):
    write_yaml(folder / "tables/mine.yaml", LAYOUT)
    return write_lab(folder)


def test_a_run_ends_with_its_table_even_if_it_had_nothing_to_do(lab):
    first = snakemake(lab, LAB, TARGET)
    ending = first[first.index("\nMine\n") :]
    # Two of the three test clips are tall, so answering yes has a precision of 2/3.
    assert "Our additional rows\n  Always positive  80.0\n" in ending
    assert "Our additional metrics" in ending
    assert ending.splitlines()[-3:] == FILES

    second = snakemake(lab, LAB, TARGET)
    assert "Nothing to be done" in second
    assert second.endswith(ending)
    assert "Always positive" not in snakemake(lab, LAB, TARGET, "--dry-run")

    # `motion study` and `motion rehearse` run Snakemake like this.
    arguments = list(map(str, command(lab, LAB, TARGET)["args"][1:]))
    code = f"from workflow.commands.runner import *; run_snakemake(*{arguments}); "
    log = run(sys.executable, "-c", code + "print(SNAKEMAKE_LOG.read_text())", cwd=lab)
    assert "Nothing to be done" in log
    assert "Always positive" not in log

    # The table on disk is no longer that of the layout, whose notes must not go under it.
    write_yaml(lab / "tables/mine.yaml", LAYOUT | {"notes": ["A new note."]})
    outdated = snakemake(lab, LAB, TARGET, "--rerun-triggers", "mtime")
    assert "results/mine.csv  Mine" in outdated
    assert "A new note." not in outdated


def test_a_page_ends_with_a_list_of_files_and_has_the_grouped_table(lab):
    output = snakemake(lab, LAB | {"report": {"tables": ["mine"]}})
    assert "Always positive" not in output
    assert "\nresults/mine.csv     Mine\nresults/report.html  the page to open" in output
    page = (lab / "results/report.html").read_text()
    assert "<caption>Our additional metrics</caption>" in page
    assert '<th scope="rowgroup" colspan="2">Our additional rows</th>' in page
