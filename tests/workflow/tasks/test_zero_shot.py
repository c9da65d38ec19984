from tests.projects import TINY
from tests.workflow.planning import plan_table
from workflow.config.layers import merged


def test_classes_that_were_trained_on_are_not_zero_shot(folder):
    roles = {"pretraining": "demo_base", "zero_shot": ["demo_novel", "demo_base", "renamed"]}
    renamed = {"dataset": "demo_studio", "classes": {"a": "clapping", "b": "running"}}
    config = merged(TINY, {"roles": roles, "benchmarks": {"renamed": renamed}})
    novel, base, partly_base = plan_table(config, "table1")["cells"][:3]
    assert novel["trials"]
    assert "trained on 4 of the 4 classes of demo_base" in base["unavailable"]
    assert "trained on 1 of the 2 classes of renamed" in partly_base["unavailable"]


def test_another_datasets_classes_of_the_same_names_get_a_note(folder):
    notes = plan_table(TINY, "table1")["notes"]
    assert "3 of the 3 classes of demo_outdoors have the name of one" in notes[-1]
