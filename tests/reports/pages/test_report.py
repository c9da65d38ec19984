import pytest

from motion.core.job import Context
from reports.jobs import report
from reports.specs.report import ReportSpec, Section
from tests.reports.cells import make_cell, make_table, scored_trial, trained, write_table


@pytest.mark.parametrize(("training_accuracy", "is_underfit"), [(74, True), (75, False)])
def test_a_page_warns_of_just_the_runs_that_its_table_marks(
    tmp_path, training_accuracy, is_underfit
):
    trial = scored_trial(tmp_path / "scores", "0123", "aabb")
    trial = trained(trial, tmp_path / "run", label=training_accuracy)
    cell = make_cell([trial], title="<b>Net</b>", min_fit=0.5)
    write_table(tmp_path, cell)
    (tmp_path / "spec.json").write_text(make_table(cell).model_dump_json())
    section = Section(name="t", table=tmp_path / "spec.json", csv=tmp_path / "t.csv", figures={})
    report.main(ReportSpec(title="R", sections=[section], settings={}), Context(tmp_path / "page"))

    page = (tmp_path / "page").read_text()
    assert "&lt;b&gt;Net&lt;/b&gt;</th><td>75.0" in page
    assert ("75.0†" in page) == is_underfit
    assert ("It did not fit:" in page) == is_underfit
