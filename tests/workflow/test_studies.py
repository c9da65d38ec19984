import csv
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from models.cdtd import evaluate as cdtd
from models.core.settings import NetworkConfig
from models.features import probe
from models.networks.network import Network
from models.training import evaluate
from motion import load_model
from motion.cli import main as motion
from motion.cli import predict_main as predict
from motion.core.files import digest, fingerprint
from motion.core.job import Context
from motion.core.scores import Scores
from motion.streams.recipe import load_recipe
from tests.footage import sliding, write_video
from tests.projects import (
    WAYS,
    listed,
    planned,
    rows_of,
    snakemake,
    spec_of,
    study,
    write_lab,
    write_yaml,
)
from workflow.config.layers import load_config
from workflow.jobs.graph import Graph

EVIL = "=<b>_$x$ & 100%"


@pytest.mark.parametrize(("target", "apart"), [("label", True), ("tall", True), ("person", False)])
def test_folds_share_no_person_unless_the_person_is_attacked(folder, target, apart):
    write_lab(folder)
    _, table = table_of(study(sensitive=["tall", "person"], learners=["x3d"]))
    (cell,) = (x for x in table["cells"] if (x["method"], x["targets"]) == ("x3d_flow", [target]))
    assert len(cell["trials"]) == 2
    for split in (table["splits"][trial["split"]] for trial in cell["trials"]):
        train, test = ({row[0] for row in split[side]} for side in ("train", "test"))
        assert (len(train | test), train & test) == (12, set())
        assert len({name[-1] for name in train} & {name[-1] for name in test}) == 4 * (not apart)


def test_a_network_has_no_output_for_the_classes_that_its_fold_leaves_out(folder):
    write_lab(folder)
    jobs, table = table_of(study(learners=["x3d"]))
    (cell,) = (x for x in table["cells"] if x["setting"] == "unknown motion")
    for trial, left_out in zip(cell["trials"], ["down", "left"], strict=True):
        run = spec_of(jobs["train"][trial["runs"][-1].removeprefix("results/runs/")])
        assert {*run["network"]["classes"], left_out} == set(WAYS) != set(run["network"]["classes"])
        assert {row[1] for row in table["splits"][trial["split"]]["test"]} == {left_out}
    held_out = spec_of(jobs["pack"]["lab"])["held_out"]
    assert held_out == [trial["output"] for trial in cell["against"]] != []


def test_a_learner_joins_the_panel_if_it_can_and_else_attacks_in_its_own_rows(folder):
    write_lab(folder)
    jobs, table = table_of(study(sensitive=["tall"], learners=["probe", "x3d", "cdtd"]))
    trials = {x["method"]: x["trials"] for x in table["cells"] if x["setting"] == "tall"}
    (panel,) = {trials[f"{x}_flow"][0]["output"] for x in ("whole_clip", "body", "probe")}
    cues = spec_of(jobs["evaluate"][panel.removeprefix("results/runs/")[:-4]])["cues"]
    assert {cue["attacker"] for cue in cues} == {"background", "body", "probe"}
    assert [x["attacker"] for x in trials["x3d_mhi"] + trials["cdtd_flow_mhi"]] == [None] * 4
    assert not [name for name in jobs["train"] if name.startswith("pretrain")]


def test_a_column_that_is_not_there_is_named(folder):
    write_lab(folder)
    with pytest.raises(
        SystemExit, match=r"studies.lab: there is no attribute 'tal'. Did you mean 'tall'"
    ):
        planned(study(sensitive=["tal"]), "studies/lab/summary")


def table_of(config):
    jobs = planned(config, "studies/lab/summary")
    return jobs, spec_of(jobs["table"]["studies/lab/summary"])


def default_study(**settings):
    return {"datasets": {"lab": {}}, "studies": {"lab": {"dataset": "lab"} | settings}}


def stored_by(jobs):
    return {s["kind"]: s for job in jobs["seal"].values() for s in spec_of(job)["streams"]}


def test_by_default_descriptors_make_the_model_from_the_study_recipe_and_the_probe_stays(folder):
    write_lab(folder)
    jobs, table = table_of(default_study())
    assert jobs["pack"]["lab"].module == "models.descriptors.pack"
    trials = {x["method"]: len(x["trials"]) for x in table["cells"] if x["setting"] == "action"}
    assert trials["descriptors_rgb"] == trials["descriptors_flow_mhi"] == trials["probe_flow"] == 3
    wanted = load_recipe("study").streams()
    stored = stored_by(jobs)
    assert [stream.pop("footage")["fps"] for stream in stored.values()] == [10, 10]
    assert stored == {kind: s.model_dump(mode="json") for kind, s in wanted.items()}
    # The name that the last release's studies gave it.
    assert wanted["flow"].name == "flow-c69c768f4b80"


def test_a_private_study_plans_no_other_stream_unless_it_sweeps(folder):
    write_lab(folder)

    def strengths(**settings):
        jobs, _ = table_of(default_study(sensitive=["tall"], recipe="private", **settings))
        streams = [x for job in jobs["extract"].values() for x in spec_of(job)["streams"]]
        return {(x["kind"], x.get("protection", {}).get("strength")) for x in streams}

    assert strengths(strength=0) == {("flow", 0)}
    assert strengths(sweep=[1, 2]) == {("flow", 1), ("flow", 2), ("flow", None), ("mhi", None)}


def test_a_number_may_be_a_code_and_a_word_among_numbers_is_counted(folder):
    table = write_lab(folder) / "data/lab/clips.csv"
    numbered = re.sub(r",p(\d),", r",10\1,", table.read_text())
    table.write_text(numbered := numbered.replace(",person,", ",badge,"))
    (column,) = table_of(study(sensitive=["badge"], group=None))[1]["study"]["sensitive"][-1:]
    assert (column["numeric"], column["identity"]) == (False, True)
    table.write_text(numbered.replace(",103,", ",90+,"))
    (column,) = table_of(study(sensitive=["badge"], group=None))[1]["study"]["sensitive"]
    assert column["notes"] == ["badge is not attacked as a number, since 1 value(s) are words."]


def test_one_key_sets_the_size_of_all_that_a_study_reads(folder):
    write_lab(folder)
    jobs, _ = table_of(default_study(size=40, learners=["descriptors", "probe", "i3d"]))
    texts = [
        Path(job.spec).read_text()
        for rule in jobs
        for job in jobs[rule].values()
        if rule != "download"
    ]
    read = re.sub(r'"preprocessing":\{.*?\}', "", "".join(texts))  # that comes after reading
    assert set(re.findall(r'"(?:size|flow|mhi|rgb|image_size)":\[?(\d+)', read)) == {"40"}


@pytest.mark.parametrize(("preprocessing", "size"), [({}, [224, 224]), (None, [36, 48])])
def test_a_network_reads_the_studys_recipe_if_it_preprocesses(folder, preprocessing, size):
    write_lab(folder)
    models = {name: {"preprocessing": preprocessing} for name in ("i3d_flow", "i3d_flow_mhi")}
    jobs, _ = table_of(default_study(learners=["i3d"]) | {"models": models})
    assert stored_by(jobs)["flow"]["size"] == size


def test_a_saved_model_keeps_its_architecture_and_recipe_and_is_tuned_gently(folder):
    write_lab(folder)
    config = load_config({})
    architecture = {"backbone": "i3d", "streams": ["flow"], "width": 0.1}
    streams = {"flow": config.streams()["flow"]}
    saved = NetworkConfig(architecture=architecture, streams=streams, crops=config.crop)
    Network(saved).save(folder / "saved")
    roles = {"roles": {"pretraining": {"i3d_flow": "saved"}}}
    jobs, _ = table_of(default_study(learners=["i3d"]) | roles)
    specs = [spec_of(job) for job in jobs["train"].values()]
    assert {spec["start"] for spec in specs} == {"saved", None}
    for spec in specs:
        rates = (spec["training"]["learning_rate"], spec["training"]["muon_rate"])
        assert rates == ((5e-4, None) if spec["start"] else (2e-3, 0.02))
        built = NetworkConfig(**spec["network"]).architecture
        assert built == saved.architecture if spec["start"] else built.padding == "same"


def test_dotted_keys_change_the_study_recipe_and_the_frames(folder):
    write_lab(folder)
    config = default_study(set={"frames.size": 64, "recipe.fps": 5})
    jobs, _ = table_of(config | {"study_input": {"recipe": {"mhi": {"tau": 3}}}})
    mhi = stored_by(jobs)["mhi"]
    assert (mhi["fps"], mhi["tau"], mhi["fit"], mhi["size"]) == (5, 3, "pad", [224, 224])


def test_a_vocabulary_is_learnt_from_its_folds_training_clips_without_labels(folder):
    write_lab(folder)
    jobs, _ = table_of(study(learners=["descriptors"]))
    made = {
        f"cache/features/{name}.safetensors": spec_of(x) for name, x in jobs["features"].items()
    }
    assert len(jobs["evaluate"]) == 2 * 4 + 2
    for spec in map(spec_of, jobs["evaluate"].values()):
        train = {row[0] for row in listed(spec["train"])}
        tested = {row[0][:-1] for row in listed(spec["test"])}
        assert {len(row) for row in listed(spec["test"])} == {2}
        # A class that is left out is in no vocabulary either.
        assert len(train) == (6 if len(tested) == 3 else 4)
        assert len(tested) == 3 or not tested & {name[:-1] for name in train}
        for (vectors,) in spec["test"]["sets"]:
            footage = made[made[vectors]["vocabulary"]]["footage"]
            assert {row[0] for row in footage["clips"] or listed(footage["source"])} == train


@pytest.mark.parametrize("tested", ["test", "val"])
def test_a_study_that_asks_for_the_split_has_it_where_it_can_show_leakage(folder, tested):
    table = write_lab(folder) / "data/lab/clips.csv"
    table.write_text(table.read_text().replace(",test,", f",{tested},"))
    _, spec = table_of(study(split=True, group="none", sensitive=["tall", "person"]))
    trials = {c["setting"]: c["trials"] for c in spec["cells"] if c["method"] == "majority"}
    tests = {name: spec["splits"][each[0]["split"]]["test"] for name, each in trials.items()}
    assert [row[0] for row in tests["action"]] == ["down3", "left3", "right3"]
    assert {name: len(x) for name, x in tests.items()} == {"action": 3, "tall": 12, "person": 12}
    assert "cannot test tall, person" in spec["notes"][0]


@pytest.mark.parametrize(
    ("recipe", "settings", "size"),
    [
        ("study", {}, [224, 224]),
        ("demo", {}, [36, 48]),
        ("own.yaml", {}, [20, 30]),
        ("own.yaml", {"size": 32}, None),
        ("demo", {"recipe": "study"}, None),
    ],
)
def test_a_ready_store_is_read_by_its_recipe_unless_another_is_named(
    folder, recipe, settings, size
):
    write_yaml(write_lab(folder, people=2) / "own.yaml", {"flow": {"size": [20, 30]}, "mhi": None})
    motion(["extract", "data/lab", "s.zarr", "--recipe", recipe, "--workers", "1"])
    config = default_study(**settings) | {
        "datasets": {"lab": {"store": "s.zarr"}},
        "data_root": "x",
    }
    if size:
        assert spec_of(table_of(config)[0]["pack"]["lab"])["streams"][0]["size"] == size
    else:
        with pytest.raises(SystemExit, match="has no flow by this recipe: its"):
            table_of(config)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = write_lab(tmp_path_factory.mktemp("study"))
    table = folder / "data/lab/clips.csv"
    table.write_text(table.read_text().replace(",down,", f",{EVIL},"))
    return folder


def scores_by_predict(capsys, model, *arguments):
    capsys.readouterr()
    predict([str(model), *map(str, arguments), "--format", "json", "--top", "9"])
    return json.loads(capsys.readouterr().out)


@pytest.mark.slow
def test_a_study_builds_its_summary_report_and_model(project):
    snakemake(
        project,
        study(sensitive=["person"]),
        *(f"results/studies/lab/{x}" for x in ("report.html", "leakage.png")),
    )
    rows = {
        (r["method"], r["setting"], r["metric"]): float(r["value"])
        for r in rows_of(project / "results/studies/lab/summary.csv")
        if r["value"]
    }
    assert rows["probe_flow", "action", "top1"] == 100 > rows["probe_flow", "action", "top1_low"]
    assert rows["chance", "person", "top1"] == 25 < rows["whole_clip_rgb", "person", "top1"]
    page = (project / "results/studies/lab/report.html").read_text()
    assert (
        "lower bound" in page,
        EVIL in page,
        "=&lt;b&gt;_$x$ &amp; 100%" in page,
        "Demo" in page,
    ) == (True, False, True, False)
    threshold = load_model(project / "results/studies/lab/model").unknown_below
    errors = {
        key[2]: x for key, x in rows.items() if key[:2] == ("probe_flow_mhi", "unknown motion")
    }
    assert errors["unknown_below"] == pytest.approx(100 * threshold, abs=1e-3)
    assert {"false_unknown", "missed_unknown_high"} <= set(errors)
    assert "Unseen actions that are given a class" in page
    assert not (project / "cache/frames").exists()


@pytest.mark.slow
@pytest.mark.parametrize("learner", ["probe", "cdtd", "i3d"])
def test_predictions_are_the_evaluations_scores(project, tmp_path, monkeypatch, capsys, learner):
    snakemake(project, study(learners=[learner]), "results/studies/lab/model/model.json")
    monkeypatch.chdir(project)
    pack = spec_of(Graph().get("pack", "lab"))
    source, out = pack["source"], Context(tmp_path / "scores")
    if learner == "probe":
        problem = {"pool": source, "queries": source, "classes": []}
        probe.main(probe.ProbeSpec(problem=problem, seed=0), out)
    elif learner == "cdtd":
        models, classes = {"label": pack["trained"]}, {"label": pack["classes"]}
        cdtd.main(cdtd.ClassifierTestSpec(models=models, classes=classes, test=source), out)
    else:
        run = json.loads((project / pack["trained"] / "../run.json").read_text())["spec"]
        spec = evaluate.EvaluationSpec(model=pack["trained"], source=run["source"], seed=0)
        evaluate.main(spec, out)
    recorded = json.loads(Path("results/studies/lab/model/model.json").read_text())
    videos = [digest(fingerprint(path)) for path in project.glob("data/lab/*.mp4")]
    assert recorded["training_videos"] == sorted(videos)
    model = shutil.copytree("results/studies/lab/model", tmp_path / "model")
    scores = Scores.load(out.output)
    monkeypatch.chdir(tmp_path)
    found = [
        {x["label"]: x["score"] for x in row["top"]}
        for row in scores_by_predict(capsys, model, project / "data/lab")
    ]
    ours = [[row[label] for label in scores.classes["label"]] for row in found]
    np.testing.assert_allclose(ours, scores.probabilities["label"], atol=2e-3)
    loaded, paths = load_model(model), sorted(project.glob("data/lab/*.mp4"))
    ours = [[x[label] for label in scores.classes["label"]] for x in map(loaded.predict, paths)]
    np.testing.assert_allclose(ours, scores.probabilities["label"], atol=2e-3)
    held_out = [Scores.load(project / x).probabilities["label"] for x in pack["held_out"]]
    assert loaded.unknown_below == np.concatenate(held_out).max(axis=1).min()
    if learner == "i3d":
        (row,) = scores_by_predict(
            capsys, model, project / "data/lab/left0.mp4", "--labels", "fly, swim"
        )
        assert {x["label"] for x in row["top"]} == {"fly", "swim"}
    else:
        with pytest.raises(SystemExit, match="text-aligned"):
            predict([str(model), str(project / "data/lab"), "--labels", "fly,swim"])


@pytest.mark.slow
def test_a_long_video_is_walked_in_windows_and_a_bad_one_is_reported(project, tmp_path, capsys):
    snakemake(project, study(model_streams="flow"), "results/studies/lab/model/model.json")
    write_video(
        tmp_path / "in/long.mp4",
        np.concatenate(
            [sliding(count, **WAYS[way]) for way, count in (("left", 12), ("down", 18))]
        ),
    )
    (tmp_path / "in/broken.mp4").write_bytes(b"")
    with pytest.raises(SystemExit, match="1 clip"):
        predict(
            [
                str(project / "results/studies/lab/model"),
                str(tmp_path / "in"),
                "--format",
                "csv",
                "--top",
                "1",
            ]
        )
    out, errors = capsys.readouterr()
    rows = [(row["start"], row["end"], row["label"]) for row in csv.DictReader(out.splitlines())]
    assert rows == [("0.0", "1.2", "left"), ("1.2", "2.4", f"'{EVIL}"), ("1.8", "3.0", f"'{EVIL}")]
    assert "broken.mp4: the file is empty" in errors
