"""Run whole studies, and use the models that they save."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from models.cdtd import evaluate as cdtd
from models.features import probe
from models.training import evaluate
from motion import load_model
from motion.cli import predict_main as predict
from motion.core.files import digest, fingerprint
from motion.core.job import Context
from motion.core.scores import Scores
from tests.footage import sliding, write_video
from tests.projects import WAYS, rows_of, snakemake, spec_of, study, write_lab
from workflow.jobs.graph import Graph

pytestmark = pytest.mark.slow

AWKWARD_CLASS = "=<b>_$x$ & 100%"  # a formula, markup and LaTeX at once
RESULTS = Path("results/studies/lab")
MODEL = RESULTS / "model"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = write_lab(tmp_path_factory.mktemp("study"))
    table = folder / "data/lab/clips.csv"
    table.write_text(table.read_text().replace(",down,", f",{AWKWARD_CLASS},"))
    return folder


def predicted_scores(capsys, model, *arguments):
    """Return each video's score of each class, as `motion-predict` prints them."""
    capsys.readouterr()
    predict([str(model), *map(str, arguments), "--format", "json", "--top", "9"])
    videos = json.loads(capsys.readouterr().out)
    return [{guess["label"]: guess["score"] for guess in video["top"]} for video in videos]


def evaluated_scores(learner, pack, output):
    """Score a saved model's training clips with the job that evaluates its learner."""
    source = pack["source"]
    if learner == "probe":
        problem = {"pool": source, "queries": source, "classes": []}
        probe.main(probe.ProbeSpec(problem=problem, seed=0), Context(output))
    elif learner == "cdtd":
        spec = cdtd.ClassifierTestSpec(
            models={"label": pack["trained"]}, classes={"label": pack["classes"]}, test=source
        )
        cdtd.main(spec, Context(output))
    else:
        run = json.loads(Path(pack["trained"]).with_name("run.json").read_text())["spec"]
        spec = evaluate.EvaluationSpec(model=pack["trained"], source=run["source"], seed=0)
        evaluate.main(spec, Context(output))
    return Scores.load(output)


def assert_same_scores(predicted, evaluated):
    classes = evaluated.classes["label"]
    in_order = [[scores[label] for label in classes] for scores in predicted]
    np.testing.assert_allclose(in_order, evaluated.probabilities["label"], atol=2e-3)


def test_a_study_builds_its_summary_report_and_model(project):
    snakemake(project, study(sensitive=["person"]), str(RESULTS / "report.html"))
    figures = {
        (row["method"], row["setting"], row["metric"]): float(row["value"])
        for row in rows_of(project / RESULTS / "summary.csv")
        if row["value"]
    }
    assert figures["probe_flow", "action", "top1"] == 100
    assert figures["probe_flow", "action", "top1_low"] < 100
    assert figures["chance", "person", "top1"] == 25
    assert figures["whole_clip_rgb", "person", "top1"] > 25

    unknown = ("probe_flow_mhi", "unknown motion")
    threshold = load_model(project / MODEL).unknown_below
    assert figures[*unknown, "unknown_below"] == pytest.approx(100 * threshold, abs=1e-3)
    assert (*unknown, "false_unknown") in figures
    assert (*unknown, "missed_unknown_high") in figures

    page = (project / RESULTS / "report.html").read_text()
    assert "lower bound" in page
    assert "Clips of new actions that it mistakes for known ones" in page
    assert AWKWARD_CLASS not in page
    assert "=&lt;b&gt;_$x$ &amp; 100%" in page
    assert "Demo" not in page
    assert not (project / "cache/frames").exists()


@pytest.mark.parametrize("learner", ["probe", "cdtd", "i3d"])
def test_predictions_are_the_evaluations_scores(project, tmp_path, monkeypatch, capsys, learner):
    snakemake(project, study(learners=[learner]), str(MODEL / "model.json"))
    monkeypatch.chdir(project)
    pack = spec_of(Graph().get("pack", "lab"))
    evaluated = evaluated_scores(learner, pack, tmp_path / "scores")
    folder = project / "data/lab"
    videos = sorted(folder.glob("*.mp4"))
    recorded = json.loads((MODEL / "model.json").read_text())
    assert recorded["training_videos"] == sorted(digest(fingerprint(path)) for path in videos)

    model = shutil.copytree(MODEL, tmp_path / "model")
    monkeypatch.chdir(tmp_path)
    assert_same_scores(predicted_scores(capsys, model, folder), evaluated)
    loaded = load_model(model)
    assert_same_scores([loaded.predict(path) for path in videos], evaluated)
    held_out = [Scores.load(project / path).probabilities["label"] for path in pack["held_out"]]
    assert loaded.unknown_below == np.concatenate(held_out).max(axis=1).min()

    if learner == "i3d":
        (scores,) = predicted_scores(capsys, model, videos[0], "--labels", "fly, swim")
        assert set(scores) == {"fly", "swim"}
    else:
        with pytest.raises(SystemExit, match="text-aligned"):
            predict([str(model), str(folder), "--labels", "fly,swim"])


def test_a_long_video_is_walked_in_windows_and_a_bad_one_is_reported(project, tmp_path, capsys):
    snakemake(project, study(model_streams="flow"), str(MODEL / "model.json"))
    frames = np.concatenate([sliding(12, **WAYS["left"]), sliding(18, **WAYS["down"])])
    write_video(tmp_path / "in/long.mp4", frames)
    (tmp_path / "in/broken.mp4").write_bytes(b"")
    with pytest.raises(SystemExit, match="1 clip"):
        predict([str(project / MODEL), str(tmp_path / "in"), "--format", "csv", "--top", "1"])

    output, errors = capsys.readouterr()
    rows = [(row["start"], row["end"], row["label"]) for row in csv.DictReader(output.splitlines())]
    down = f"'{AWKWARD_CLASS}"
    assert rows == [("0.0", "1.2", "left"), ("1.2", "2.4", down), ("1.8", "3.0", down)]
    assert "broken.mp4: the file is empty" in errors
