"""A table is refused what it names wrongly, and is not given fewer shots than it asks for."""

import pytest

from tests.projects import LAB, planned, spec_of, study, write_lab, write_yaml
from workflow.config.layers import merged

PUBLISHED = {"table": "mine", "citation": "A 2020", "settings": ["lab"], "figures": {"A": [1]}}


def table(folder, row=(), column=(), config=()):
    rows = [{"method": "majority"}, {"method": "descriptors_flow"} | dict(row)]
    columns = [{"task": "few_shot", "target": "lab", "metrics": ["top1"]} | dict(column)]
    layout = {"title": "Mine", "rows": rows, "columns": columns}
    write_yaml(write_lab(folder) / "tables/mine.yaml", layout)
    return spec_of(planned(merged(LAB, dict(config)), "mine")["table"]["mine"])


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"column": {"without": ["majorty"]}}, "without: .*Did you mean 'majority'"),
        ({"column": {"recording": "tal"}}, "Did you mean 'tall'"),
        ({"column": {"gain_over": "lab"}}, "gain_over: there is no earlier setting 'lab'"),
        ({"column": {"meanings": {"tal": {0: "no"}}}}, "meanings: .*Did you mean 'tall'"),
        ({"row": {"model": "prob", "features": "vit"}}, "Did you mean 'probe'"),
        ({"row": {"set": {"benchmarks.outdoor_shots.per_class": 1}}}, "cannot be changed"),
        ({"column": {"set": {"roles.few_shot": "lab"}}}, "cannot be changed"),
        ({"config": {"published": [PUBLISHED | {"table": "mien"}]}}, "Did you mean 'mine'"),
        ({"config": study(set={"datasets.lab.keep": ["NA"]})}, "lab.set: .*cannot be changed"),
    ],
)
def test_a_name_that_stands_for_nothing_is_refused(folder, mistake, message):
    with pytest.raises(SystemExit, match=message):
        table(folder, **mistake)


def test_a_published_figure_that_has_no_place_is_noted(folder):
    spec = table(folder, config={"published": [PUBLISHED | {"settings": ["lap"]}]})
    assert spec["notes"] == ["This table has no lap, for the figures of A 2020."]


@pytest.mark.parametrize(
    ("column", "key"), [({"target": "shots"}, "per_class"), ({"task": "train"}, "ablation.shots")]
)
def test_sixteen_shots_of_three_clips_are_unavailable(folder, column, key):
    shots = {"dataset": "lab", "per_class": 16, "draws": 3}
    config = {"benchmarks": {"shots": shots}, "ablation": {"shots": 16}}
    cell = table(folder, column=column, config=config)["cells"][-1]
    assert cell["trials"] == []
    assert cell["unavailable"].startswith(f"`{key}` asks for 16 training clips of each class")
    assert cell["unavailable"].endswith("3 of its 3 classes have fewer, down to 3")


def test_a_limit_that_classes_do_not_reach_is_noted_in_other_tasks(folder):
    config = {"benchmarks": {"some": {"dataset": "lab", "per_class": 16}}}
    spec = table(folder, column={"task": "attack", "target": "some"}, config=config)
    assert spec["notes"][0].startswith("some keeps up to 16 clips of each class, but 3 of its 3")


def test_a_baseline_stands_beside_the_scores_of_its_column(folder):
    majority, learner = (cell["trials"][0] for cell in table(folder)["cells"])
    assert majority["beside"] == [learner["output"]]
