"""The cells and the jobs of a study."""

import re
from pathlib import Path

import pytest

from tests.projects import WAYS, listed, spec_of, study, write_lab
from tests.workflow.planning import cells_with, ids_of, plan_study, specs, splits_of
from workflow.rules.plan import Plan


@pytest.fixture(autouse=True)
def clip_table(folder):
    return write_lab(folder) / "data/lab/clips.csv"


def people_in(rows):
    """A clip's id ends in its person's number."""
    return {name[-1] for name in ids_of(rows)}


def classes_in(rows):
    return {name[:-1] for name in ids_of(rows)}


def test_folds_share_no_person_unless_the_person_is_attacked():
    _, table = plan_study(study(sensitive=["tall", "person"], learners=["x3d"]))
    for target, n_shared in {"label": 0, "tall": 0, "person": 4}.items():
        (cell,) = cells_with(table, method="x3d_flow", targets=[target])
        assert len(cell["trials"]) == 2
        for split in splits_of(table, cell):
            assert ids_of(split["train"]).isdisjoint(ids_of(split["test"]))
            assert len(split["train"]) + len(split["test"]) == 12
            assert len(people_in(split["train"]) & people_in(split["test"])) == n_shared, target


def test_a_network_has_no_output_for_the_classes_that_its_fold_leaves_out():
    jobs, table = plan_study(study(learners=["x3d"]))
    (cell,) = cells_with(table, setting="unknown motion")
    for trial, left_out in zip(cell["trials"], ["down", "left"], strict=True):
        run = spec_of(jobs["train"][Path(trial["runs"][-1]).name])
        assert set(run["network"]["classes"]) == set(WAYS) - {left_out}
        assert classes_in(table["splits"][trial["split"]]["test"]) == {left_out}
    held_out = spec_of(jobs["pack"]["lab"])["held_out"]
    assert len(held_out) == 2
    assert held_out == [trial["output"] for trial in cell["reference_trials"]]


@pytest.mark.parametrize("setting", ["tall", "tall/with action", "reconstruction"])
def test_one_job_attacks_flow_and_the_mhi_and_both(folder, setting):
    write_lab(folder, people=6)
    _, table = plan_study(study(sensitive=["tall"]))
    trials = {cell["method"]: cell["trials"] for cell in cells_with(table, setting=setting)}
    (flow,), (mhi,), (both,) = (
        trials[f"whole_clip_{name}"] for name in ("flow", "mhi", "flow_mhi")
    )
    assert flow["output"] == mhi["output"] == both["output"]
    assert flow["attacker"] == "strongest from flow"
    assert mhi["attacker"] == "strongest from mhi"
    assert both["attacker"] == "strongest"


@pytest.mark.parametrize("recipe", [None, "private"])
def test_a_sweep_decodes_each_clip_once_for_all_its_strengths(recipe):
    jobs, _ = plan_study(study(sweep=[0.5, 1, 2], recipe=recipe, learners=["descriptors"]))
    (extraction,) = specs(jobs, "extract")
    assert len(extraction["streams"]) == 5  # three strengths, and flow and the MHI as they are
    assert len(jobs["seal"]) == 5


def test_one_job_makes_the_vocabularies_of_all_folds_and_one_a_clips_vectors():
    jobs, _ = plan_study(study(learners=["descriptors"]))
    vocabularies, vectors = [job for name, job in jobs["features"].items() if "/rgb-" in name]
    assert len(spec_of(vocabularies)["folds"]) == 2
    assert vectors.module == "models.descriptors.vectors"


def test_the_accuracy_waits_for_no_attack_no_other_learner_and_no_model():
    plan = Plan(study(sensitive=["tall"], learners=["descriptors", "probe"]))
    plan.job("table", "studies/lab/accuracy")
    assert {job.module for job in plan.graph.jobs.values()} == {
        "motion.extraction.job",
        "models.descriptors.vocabulary",
        "models.descriptors.vectors",
        "models.descriptors.classify",
        "reports.jobs.table",
    }
    assert not any("rgb" in name for _, name in plan.graph.jobs)


def test_a_learner_joins_the_panel_if_it_can_and_else_attacks_in_its_own_rows():
    jobs, table = plan_study(study(sensitive=["tall"], learners=["probe", "x3d", "cdtd"]))
    trials = {cell["method"]: cell["trials"] for cell in cells_with(table, setting="tall")}
    panel_output = trials["whole_clip_flow"][0]["output"]
    assert trials["body_flow"][0]["output"] == panel_output
    assert trials["probe_flow"][0]["output"] == panel_output
    panel_job = jobs["evaluate"][panel_output.removeprefix("results/runs/").removesuffix(".npz")]
    assert {cue["attacker"] for cue in spec_of(panel_job)["cues"]} == {
        "background",
        "body",
        "probe",
    }
    for method in ("x3d_mhi", "cdtd_flow_mhi"):
        assert [trial["attacker"] for trial in trials[method]] == [None, None]
    assert not [name for name in jobs["train"] if name.startswith("pretrain")]


def test_a_column_that_is_not_there_is_named():
    message = r"studies.lab: there is no attribute 'tal'. Did you mean 'tall'"
    with pytest.raises(SystemExit, match=message):
        plan_study(study(sensitive=["tal"]))


def test_a_study_has_no_figure_of_its_own():
    with pytest.raises(SystemExit, match="there is no figure 'studies/lab/leakage'"):
        Plan(study(sensitive=["tall"])).job("figure", "studies/lab/leakage")


def test_a_dataset_may_have_the_name_of_a_role():
    config = study(dataset="spatial", recording="tall", sensitive=["person"])
    config["datasets"] = config["datasets"] | {"spatial": {"root": "lab"}}
    _, table = plan_study(config)
    assert list(table["stores"]) == ["spatial"]


def test_a_number_may_be_a_code_and_a_word_among_numbers_is_counted(clip_table):
    badges = re.sub(r",p(\d),", r",10\1,", clip_table.read_text()).replace(",person,", ",badge,")
    clip_table.write_text(badges)
    _, table = plan_study(study(sensitive=["badge"], group=None))
    as_classes = table["study"]["sensitive"][-1]
    assert not as_classes["numeric"]
    assert as_classes["identity"]

    clip_table.write_text(badges.replace(",103,", ",90+,"))
    _, table = plan_study(study(sensitive=["badge"], group=None))
    (attack,) = table["study"]["sensitive"]
    assert attack["notes"] == ["badge is not attacked as a number, since 1 value(s) are words."]


def test_a_vocabulary_is_learnt_from_its_folds_training_clips_without_labels():
    jobs, _ = plan_study(study(learners=["descriptors"]))
    feature_specs = {
        f"cache/features/{name}.safetensors": spec_of(job) for name, job in jobs["features"].items()
    }
    assert len(jobs["evaluate"]) == 2 * 4 + 2  # two folds of four inputs, and of unseen classes
    for spec in specs(jobs, "evaluate"):
        train = listed(spec["train"])
        test = listed(spec["test"])
        assert {len(row) for row in test} == {2}  # an id and a fingerprint
        if len(classes_in(test)) == 3:
            assert len(train) == 6
        else:  # a class that is left out is in no vocabulary either
            assert len(train) == 4
            assert classes_in(test).isdisjoint(classes_in(train))
        assert spec["train"]["part"] == spec["test"]["part"]
        for (vectors,) in spec["test"]["sets"]:
            vocabularies = feature_specs[feature_specs[vectors]["vocabularies"]]
            stream_source = vocabularies["stream_source"]
            clips = stream_source["clips"] or listed(stream_source["source"])
            fold = vocabularies["folds"][int(spec["test"]["part"])]
            assert ids_of([clips[position] for position in fold]) == ids_of(train)


@pytest.mark.parametrize("tested", ["test", "val"])
def test_a_study_that_asks_for_the_split_has_it_where_it_can_show_leakage(clip_table, tested):
    clip_table.write_text(clip_table.read_text().replace(",test,", f",{tested},"))
    _, table = plan_study(study(split=True, group="none", sensitive=["tall", "person"]))
    baselines = cells_with(table, method="majority")
    tests = {cell["setting"]: splits_of(table, cell)[0]["test"] for cell in baselines}
    assert ids_of(tests["action"]) == {"down3", "left3", "right3"}
    sizes = {setting: len(clips) for setting, clips in tests.items()}
    assert sizes == {"action": 3, "tall": 12, "person": 12}
    assert "cannot test tall, person" in table["notes"][0]
