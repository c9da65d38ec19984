"""A study keeps people apart without being asked to, or says why it cannot."""

import re

import pytest

from motion.cli import main as motion
from motion.datasets.tables.people import person_column
from tests.projects import spec_of, study, write_lab
from tests.workflow.planning import cells_with, ids_of, plan_study, splits_of
from workflow.config.layers import merged


@pytest.fixture
def clip_table(folder):
    return write_lab(folder) / "data/lab/clips.csv"


def change(clip_table, pattern, new):
    clip_table.write_text(re.sub(pattern, new, clip_table.read_text()))


def summary(changes=None, **settings):
    """Plan a study that names no group and no folds, unless its `settings` do."""
    config = study(**{"group": None} | settings)
    if "folds" not in settings:
        del config["studies"]["lab"]["folds"]
    _, table = plan_study(merged(config, changes or {}))
    return table


def shared_people(table):
    """Count the people on both sides of each fold. A clip's id ends in its person's number."""
    (cell,) = cells_with(table, method="probe_flow", setting="action")
    counts = []
    for fold in splits_of(table, cell):
        trained = {name[-1] for name in ids_of(fold["train"])}
        tested = {name[-1] for name in ids_of(fold["test"])}
        counts.append(len(trained & tested))
    return counts


@pytest.mark.parametrize("heading", ["person", "Subject ID", "Participant No.", "id_patient"])
def test_the_column_that_names_people_is_the_group(clip_table, heading):
    change(clip_table, ",person,", f",{heading},")
    table = summary()
    assert shared_people(table) == [0, 0, 0]
    assert "names people, so it is the group" in table["notes"][0]
    assert len(table["study"]["members"]["people"]) == 4
    assert table["study"]["cautions"] == []


def test_other_columns_are_not_taken_for_people():
    assert person_column(["personality", "n_persons", "subject_age", "room", "name"]) is None


def test_a_stores_people_are_kept_apart_too(clip_table):
    motion(["extract", "data/lab", "s.zarr", "--recipe", "demo", "--workers", "1"])
    table = summary({"datasets": {"lab": {"store": "s.zarr"}}, "data_root": "nowhere"})
    assert shared_people(table) == [0, 0, 0]


@pytest.mark.parametrize("group", ["none", "tall"])
def test_people_on_both_sides_by_request_are_a_caution(clip_table, group):
    table = summary(group=group)
    assert all(shared_people(table))
    assert "same people are in training and test" in table["study"]["cautions"][0]


@pytest.mark.parametrize(
    ("old", "new", "split", "message"),
    [
        ("test,p3", "test,p0", True, "person p0 in both the training and the test"),
        ("left,train,p0", "left,train,", False, "left0 has no person"),
    ],
)
def test_people_who_cannot_be_kept_apart_stop_the_study(clip_table, old, new, split, message):
    change(clip_table, old, new)
    with pytest.raises(SystemExit, match=f"{message}.*`--group none`"):
        summary(split=split)
    assert summary(split=split, group="none")["study"]["group"] is None


def test_two_people_make_two_folds_unless_more_were_asked_for(folder):
    write_lab(folder, people=2)
    table = summary()
    assert shared_people(table) == [0, 0]
    assert "2 folds, one for each person" in table["notes"][0]
    with pytest.raises(SystemExit, match="2 values of person are too few for 3 folds"):
        summary(folds=3)


def test_one_person_is_studied_and_said_to_be_alone(clip_table):
    change(clip_table, r",p\d,", ",p0,")
    facts = summary()["study"]
    assert facts["group"] is None
    assert "All clips show one person" in facts["cautions"][0]


def test_a_class_of_one_person_is_a_caution_and_stops_no_learner(clip_table):
    change(clip_table, "down0.mp4,down", "down0.mp4,fall")
    (caution,) = summary(learners=["x3d", "probe", "descriptors"])["study"]["cautions"]
    assert "No other fold has a person with fall" in caution


def test_the_column_of_people_is_an_identity_of_people(clip_table):
    person, tall = summary(sensitive=["person", "tall"])["study"]["sensitive"]
    assert person["identity"]
    assert person["names_people"]
    assert not tall["identity"]
    assert not tall["names_people"]


def test_another_group_names_no_people(clip_table):
    change(clip_table, ",person,", ",room,")
    facts = summary(sensitive=["room"], group="room")["study"]
    assert not facts["sensitive"][0]["names_people"]
    assert facts["members"]["people"] is None


def test_many_columns_take_more_permutations(clip_table):
    header, *lines = clip_table.read_text().splitlines()
    coins = [f"coin{number}" for number in range(5)]
    rows = [",".join([header, *coins])]
    for line in lines:
        tall = line[-1]
        rows.append(",".join([line, *(tall for _ in coins)]))
    clip_table.write_text("\n".join(rows))
    jobs, _ = plan_study(study(sensitive=coins))
    audits = [spec_of(job) for name, job in jobs["evaluate"].items() if name.startswith("audit/")]
    assert {spec["permutations"] for spec in audits} == {499}
