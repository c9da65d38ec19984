from reports.core.estimates import Estimate, Unavailable, Withheld
from reports.results.compute import compute_results
from reports.results.saved import load_results
from reports.specs.table import Trial
from tests.reports.cells import make_cell, make_table, scored_trial, trained, write_table


def test_the_tables_job_saves_every_kind_of_outcome_whole(tmp_path):
    action = trained(scored_trial(tmp_path / "a", "013", "abb"), tmp_path / "run_a", label=60)
    attack = scored_trial(tmp_path / "b", "0123", "xxxy", target="who")
    cells = [
        make_cell([action], metrics=["top1", "top1_low", "auc"], min_fit=0.5),
        make_cell([trained(attack, tmp_path / "run_b", who=50)], targets=["who"], min_fit=0.5),
        make_cell([Trial(split="t")], method="chance", metrics=["top1", "top1_low"]),
    ]
    write_table(tmp_path, *cells)

    loaded = load_results(tmp_path / "t.csv")
    assert loaded == compute_results(make_table(*cells))
    kinds = {type(outcome) for result in loaded for outcome in result.outcomes.values()}
    assert kinds == {Estimate, Unavailable, Withheld}
