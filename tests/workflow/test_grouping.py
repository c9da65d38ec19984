"""A study keeps people apart without being asked to, or says why it cannot."""

import re

import pytest

from motion.cli import main as motion
from motion.datasets.people import person_column
from tests.projects import LAB, planned, spec_of, study, write_lab, write_yaml
from workflow.config.layers import merged


@pytest.fixture
def table(folder):
    return write_lab(folder) / "data/lab/clips.csv"


def change(table, pattern, new):
    table.write_text(re.sub(pattern, new, table.read_text()))


def summary(datasets=None, **settings):
    config = study(**{"group": None} | settings)
    if "folds" not in settings:
        del config["studies"]["lab"]["folds"]
    jobs = planned(merged(config, datasets or {}), "studies/lab/summary")
    return spec_of(jobs["table"]["studies/lab/summary"])


def shared_people(spec, method="probe_flow"):
    """Count the people on both sides of each fold. A clip's id ends in its person's number."""
    cell = next(cell for cell in spec["cells"] if cell["method"] == method)
    folds = [spec["splits"][trial["split"]] for trial in cell["trials"]]
    return [len(set.intersection(*({x[0][-1] for x in y} for y in f.values()))) for f in folds]


@pytest.mark.parametrize("heading", ["person", "Subject ID", "Participant No.", "id_patient"])
def test_the_column_that_names_people_is_the_group(table, heading):
    change(table, ",person,", f",{heading},")
    spec = summary()
    assert shared_people(spec) == [0, 0, 0]
    assert "names people, so it is the group" in spec["notes"][0]
    assert (len(spec["study"]["members"]["people"]), spec["study"]["cautions"]) == (4, [])


def test_other_columns_are_not_taken_for_people():
    assert person_column(["personality", "n_persons", "subject_age", "room", "name"]) is None


def test_a_stores_people_are_kept_apart_too(table):
    motion(["extract", "data/lab", "s.zarr", "--recipe", "demo", "--workers", "1"])
    spec = summary({"datasets": {"lab": {"store": "s.zarr"}}, "data_root": "x"})
    assert shared_people(spec) == [0, 0, 0]
    assert not re.search(r"\blab\b", str([(x["data"], x["unavailable"]) for x in spec["cells"]]))


@pytest.mark.parametrize("group", ["none", "tall"])
def test_people_on_both_sides_by_request_are_a_caution(table, group):
    spec = summary(group=group)
    assert all(shared_people(spec))
    assert "same people are in training and test" in spec["study"]["cautions"][0]


@pytest.mark.parametrize(
    ("old", "new", "split", "message"),
    [
        ("test,p3", "test,p0", True, "person p0 in both the training and the test"),
        ("left,train,p0", "left,train,", False, "left0 has no person"),
    ],
)
def test_people_who_cannot_be_kept_apart_stop_the_study(table, old, new, split, message):
    change(table, old, new)
    with pytest.raises(SystemExit, match=f"{message}.*`--group none`"):
        summary(split=split)
    assert summary(split=split, group="none")["study"]["group"] is None


def test_two_people_make_two_folds_unless_more_were_asked_for(folder):
    write_lab(folder, people=2)
    spec = summary()
    assert (shared_people(spec), "2 folds, one for each person" in spec["notes"][0]) == (
        [0, 0],
        True,
    )
    with pytest.raises(SystemExit, match="2 values of person are too few for 3 folds"):
        summary(folds=3)


def test_one_person_is_studied_and_said_to_be_alone(table):
    change(table, r",p\d,", ",p0,")
    facts = summary()["study"]
    assert (facts["group"], "All clips show one person" in facts["cautions"][0]) == (None, True)


def test_a_class_of_one_person_is_a_caution_and_stops_no_learner(table):
    change(table, "down0.mp4,down", "down0.mp4,fall")
    (caution,) = summary(learners=["x3d", "probe", "descriptors"])["study"]["cautions"]
    assert "No other fold has a person with fall" in caution


def test_only_the_column_of_people_is_an_identity_of_people(table):
    found = summary(sensitive=["person", "tall"])["study"]["sensitive"]
    assert [(x["identity"], x["names_people"]) for x in found] == [(True, True), (False, False)]
    change(table, ",person,", ",room,")
    facts = summary(sensitive=["room"], group="room")["study"]
    assert (facts["sensitive"][0]["names_people"], facts["members"]["people"]) == (False, None)


def test_many_columns_take_more_permutations(table):
    header, *lines = table.read_text().splitlines()
    coins = [f"coin{n}" for n in range(5)]
    rows = [",".join([header, *coins]), *(line + f",{line[-1]}" * 5 for line in lines)]
    table.write_text("\n".join(rows))
    jobs = planned(study(sensitive=coins), "studies/lab/summary")
    audits = [spec_of(job) for name, job in jobs["evaluate"].items() if name.startswith("audit/")]
    assert {spec["permutations"] for spec in audits} == {499}


def test_a_tables_folds_keep_people_apart_too(table, folder):
    column = {"task": "cross_validate", "target": "lab", "folds": 2, "metrics": ["top1"]}
    layout = {"title": "Mine", "rows": [{"method": "majority"}], "columns": [column]}
    write_yaml(folder / "tables/mine.yaml", layout)
    spec = spec_of(planned(LAB, "mine")["table"]["mine"])
    assert shared_people(spec, "majority") == [0, 0]
    assert spec["notes"] == ["On lab, no person is in both training and test."]
