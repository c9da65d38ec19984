"""Build every table and figure of both papers, very small."""

import re

import pytest
from PIL import Image

from tests.projects import TINY, rows_of, snakemake
from workflow.layouts.figures import figure_layouts
from workflow.layouts.files import table_files

pytestmark = pytest.mark.slow
FIGURES = figure_layouts()


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("everything")
    snakemake(folder, TINY)
    return folder


@pytest.mark.parametrize("name", table_files())
def test_each_table_has_measured_rows_that_cannot_pass_for_a_benchmarks(built, name):
    rows = rows_of(built / f"results/{name}.csv")
    assert list(rows[0]) == ["method", "setting", "metric", "value", "std", "n", "data", "source"]
    assert len({(row["method"], row["setting"], row["metric"]) for row in rows}) == len(rows)
    measured = [row for row in rows if row["source"] == "measured"]
    assert measured
    assert all(row["value"] and row["value"] != "nan" for row in measured)
    if name not in ("table12", "cdtd/identifiability"):
        assert all(row["data"].startswith("demo_") for row in rows)
        assert "Demo results" in (built / f"results/{name}.md").read_text()


def test_the_cost_profile_has_the_known_answers(built):
    known = {"i3d_flow": 93, "i3d_flow_mhi": 140, "x3d_flow_mhi": 3.2, "r2plus1d_rgb": 162}
    rows = [row for row in rows_of(built / "results/table12.csv") if row["metric"] == "gmacs"]
    gmacs = {row["method"]: float(row["value"]) for row in rows if row["setting"] == "as_published"}
    assert {method: gmacs[method] for method in known} == pytest.approx(known, rel=0.05)
    assert gmacs["published_tc_clip"] == pytest.approx(5.6 * gmacs["i3d_flow_mhi"], rel=0.01)


def test_the_report_is_one_file_with_every_table_and_figure(built):
    page = (built / "results/report.html").read_text()
    assert all(f'id="{name}"' in page for name in table_files())
    assert page.count("<img") == len(FIGURES)
    links = re.findall(r'(?:src|href)="([^"]*)', page)
    assert all(link.startswith(("#", "data:")) for link in links)
    assert str(built) not in page
    for name in FIGURES:
        with Image.open(built / f"results/{name}.png") as image:
            assert len(image.getcolors(2**24)) > 100


def test_a_second_call_does_nothing(built):
    assert "Nothing to be done" in snakemake(built, TINY)
    two_tables = ["results/table8.csv", "results/table2.csv"]
    assert "Nothing to be done" in snakemake(built, TINY, *two_tables)


def test_no_rgb_lies_under_results(built):
    found = [path for path in built.rglob("rgb-*") if path.suffix not in (".log", ".json")]
    assert {path.relative_to(built).parts[0] for path in found} == {"cache"}
