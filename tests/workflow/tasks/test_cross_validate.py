import pytest

from tests.projects import LAB, write_lab
from tests.workflow.planning import plan_table, write_table
from workflow.config.layers import merged


@pytest.mark.parametrize(("target", "group"), [("lab", "person"), ("kept", "tall")])
def test_folds_keep_people_apart_or_what_the_benchmark_does(folder, target, group):
    write_lab(folder)
    write_table(["majority"], {"task": "cross_validate", "target": target, "folds": 2})
    table = plan_table(merged(LAB, {"benchmarks": {"kept": {"dataset": "lab", "apart": "Tall"}}}))
    assert len(table["splits"]) == 2
    for fold in table["splits"].values():
        trained = {row[3][group] for row in fold["train"]}
        tested = {row[3][group] for row in fold["test"]}
        assert trained.isdisjoint(tested)
    assert table["notes"] == [f"On {target}, no {group} is in both training and test."]
