"""The shots of `few_shot` and `train`. No figure comes from fewer than were asked for."""

from collections import Counter

import pytest

from tests.projects import LAB, TINY, write_lab
from tests.workflow.planning import plan_table, splits_of, write_table
from workflow.config.layers import merged


def test_all_draws_of_the_shots_count_and_have_one_test_list(folder):
    table = plan_table(merged(TINY, {"benchmarks": {"outdoor_shots": {"draws": 5}}}), "table2")
    splits = splits_of(table, table["cells"][0])
    assert len(splits) == 5
    for split in splits:
        class_sizes = Counter(row[1] for row in split["train"])
        assert set(class_sizes.values()) == {2}
    assert len({str(split["train"]) for split in splits}) == 5
    assert len({str(split["test"]) for split in splits}) == 1
    (without_draws,) = plan_table(TINY, "table2")["splits"].values()
    assert splits[0] == without_draws


@pytest.mark.parametrize(
    ("column", "key"),
    [
        ({"task": "few_shot", "target": "shots"}, "per_class"),
        ({"task": "train", "target": "lab"}, "ablation.shots"),
    ],
)
def test_sixteen_shots_of_three_clips_are_unavailable(folder, column, key):
    write_lab(folder)
    write_table(["descriptors_flow"], column)
    shots = {"dataset": "lab", "per_class": 16, "draws": 3}
    config = merged(LAB, {"benchmarks": {"shots": shots}, "ablation": {"shots": 16}})
    (cell,) = plan_table(config)["cells"]
    assert cell["trials"] == []
    assert cell["unavailable"].startswith(f"`{key}` asks for 16 training clips of each class")
    assert cell["unavailable"].endswith("3 of its 3 classes have fewer, down to 3")


def test_a_limit_that_classes_do_not_reach_is_noted_in_other_tasks(folder):
    write_lab(folder)
    write_table(["descriptors_flow"], {"task": "attack", "target": "some"})
    table = plan_table(merged(LAB, {"benchmarks": {"some": {"dataset": "lab", "per_class": 16}}}))
    assert table["notes"][0].startswith("some keeps up to 16 clips of each class, but 3 of its 3")
