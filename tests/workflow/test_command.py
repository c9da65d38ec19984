"""`motion study`, as a user types it."""

import json
import os
import pty
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import yaml

import motion
from models.descriptors import classify
from motion.cli import main
from motion.cli import predict_main as predict
from motion.core.job import Context
from motion.core.scores import Scores
from tests.footage import sliding, write_video
from tests.projects import jobs_in, rows_of, run, spec_of, warm_jobs, write_lab
from tests.stores import flip_a_byte
from workflow.commands.progress import STAGES
from workflow.jobs.environment import PROJECT
from workflow.jobs.graph import Graph
from workflow.jobs.patterns import RULES

SMALL = ["--learner", "descriptors", "--size", "32", "--cores", "2"]
TABLE = "data/lab/clips.csv"
MOTION = [sys.executable, "-m", "motion", "study"]


def study(folder, *arguments, **environment):
    return run(*MOTION, *arguments, cwd=folder, **(environment or warm_jobs()))


def figures(out):
    rows = rows_of(out / "summary.csv")
    return {row["method"]: (row["value"][:5], row["n"]) for row in rows if row["metric"] == "top1"}


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    """A study on its table's split, by a Python that has no torch and no network."""
    folder = write_lab(tmp_path_factory.mktemp("command") / "my lab's {files}")
    (folder / "blocked").mkdir()
    (folder / "blocked/torch.py").write_text("raise ImportError('no torch')")
    bare = {"PYTHONPATH": f"{folder / 'blocked'}{os.pathsep}{PROJECT}", "HF_HUB_OFFLINE": "1"}
    (folder / "said").write_text(study(folder, TABLE, "out", "--group", "Person", *SMALL, **bare))
    video = "data/lab/left3.mp4"
    code = "from motion.cli import predict_main; predict_main()"
    (folder / "predicted").write_text(
        run(sys.executable, "-c", code, "out/model", video, cwd=folder, **bare)
    )
    return folder


def test_every_rule_is_in_one_stage():
    assert sorted(rule for rules in STAGES.values() for rule in rules) == sorted(RULES)


@pytest.mark.slow
def test_it_shows_each_stage_once_and_ends_with_the_figures_and_the_report(done):
    lines = (done / "said").read_text().splitlines()
    stages = [line[:19].strip() for line in lines[: lines.index("")]]
    assert sorted(stages) == sorted(set(STAGES) - {"Downloading weights", "Training"})
    assert lines[-1] == "report: out/report.html"
    assert "100.0 (2-100)" in next(x for x in lines if x.startswith("action, by descriptors"))
    assert figures(done / "out")["descriptors_flow"] == ("100.0", "1")
    assert "own split trains on 9 clips" in (done / "out/report.html").read_text()
    assert (done / "predicted").read_text().splitlines()[1].endswith("left")
    assert not (done / "out/cache/frames").exists()


@pytest.mark.slow
def test_a_second_call_does_nothing_and_nor_does_snakemake_there(done):
    assert "Nothing has changed." in study(done, TABLE, "out", "--group", "Person", *SMALL[:4])
    assert "Nothing to be done" in run("snakemake", "--dry-run", cwd=done / "out")


@pytest.mark.slow
def test_a_corrected_label_refits_and_describes_no_clip_again(done, tmp_path):
    folder = shutil.copytree(done, tmp_path / "copy")
    study(folder, TABLE, "out", "--group", "Person", *SMALL)
    table = folder / TABLE
    table.write_text(table.read_text().replace("left3.mp4,left", "left3.mp4,down"))
    said = study(folder, TABLE, "out", "--group", "Person", *SMALL)
    log = (folder / "out/results/logs/snakemake.log").read_text()
    assert "data/lab" not in log.partition("Building DAG")[0]  # an address may hold a token
    # The clip now belongs to the class that is left out, to measure `unknown`.
    rules = {job.split()[0]: count for job, count in jobs_in(log).items()}
    assert (set(rules), rules["evaluate"]) == ({"seal", "evaluate", "pack", "table", "html"}, 1)
    assert "66.7" in said


@pytest.mark.slow
def test_it_repairs_a_damaged_shard_and_then_goes_on_with_no_video(done, tmp_path):
    folder = shutil.copytree(done, tmp_path / "copy")
    store = folder / "out/results/stores/lab.zarr"
    status = (shard := next(store.glob("flow-*/c.*"))).stat()
    flip_a_byte(shard)
    os.utime(shard, ns=(status.st_atime_ns, status.st_mtime_ns))
    study(folder, TABLE, "out", "--group", "Person", *SMALL)
    main(["verify", str(store)])

    for video in folder.glob("data/lab/*.mp4"):
        video.unlink()
    write_video(folder / "data/lab/new.mp4", sliding(seed=7, dx=-2))
    with (folder / TABLE).open("a") as table:
        table.write("new.mp4,left,test,p3,0\n")
    said = study(folder, TABLE, "out", "--group", "Person", *SMALL)
    assert "12 clip(s) have no video to read" in said
    found = figures(folder / "out")
    assert (found["descriptors_flow"][0], found["descriptors_rgb"][0]) == ("100.0", "")
    assert len(motion.open_store(store).ids) == 13
    assert motion.load_model(folder / "out/model").classes == ["down", "left", "right"]


@pytest.mark.slow
def test_the_model_predicts_the_evaluations_scores(done, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(done / "out")
    pack = spec_of(Graph().get("pack", "lab"))
    clips = {"train": pack["train"], "test": pack["train"], "group": pack["group"]}
    classify.main(classify.ScoresSpec(targets=["label"], **clips), Context(tmp_path / "scores"))
    model, scores = shutil.copytree("model", tmp_path / "model"), Scores.load(tmp_path / "scores")
    capsys.readouterr()
    predict([str(model), str(done / "data/lab"), "--format", "json"])
    found = [
        {x["label"]: x["score"] for x in r["top"]} for r in json.loads(capsys.readouterr().out)
    ]
    ours = [[row[label] for label in scores.classes["label"]] for row in found]
    np.testing.assert_allclose(ours, scores.probabilities["label"], atol=1e-3)

    described = json.loads((model / "model.json").read_text())
    assert (described["format"], len(described["training_videos"])) == (1, 12)
    for change, message in [({"version": 2}, "Upgrade"), ({"classes": ["a"]}, "damaged")]:
        (model / "model.json").write_text(json.dumps(described | change))
        with pytest.raises(SystemExit, match=message):
            predict([str(model), str(done / "data/lab")])


@pytest.mark.slow
def test_another_lab_gets_the_same_figures_from_an_export_of_its_flow(done, tmp_path):
    store = done / "out/results/stores/lab.zarr"
    main(["export", str(store), str(tmp_path / "gift.zarr"), "--flow-only", "--as-is"])
    study(tmp_path, "gift.zarr", "out", "--group", "person", *SMALL[:2])
    ours, theirs = figures(done / "out"), figures(tmp_path / "out")
    assert theirs["descriptors_flow"] == ours["descriptors_flow"]
    assert theirs["descriptors_rgb"][0] == theirs["descriptors_flow_mhi"][0] == ""
    streams = json.loads((tmp_path / "out/model/model.json").read_text())["streams"]
    assert [stream["kind"] for stream in streams] == ["flow"]


@pytest.mark.slow
def test_class_folders_are_cross_validated_with_bars_on_a_terminal_after_a_kill(tmp_path):
    for row in rows_of(write_lab(tmp_path) / TABLE):
        (tmp_path / "classes" / row["label"]).mkdir(parents=True, exist_ok=True)
        shutil.copy(tmp_path / "data/lab" / row["path"], tmp_path / "classes" / row["label"])

    def start(**streams):
        command = [*MOTION, "classes", "out", "--folds", "2", *SMALL]
        environment = os.environ | warm_jobs()
        return subprocess.Popen(
            command, cwd=tmp_path, env=environment, start_new_session=True, **streams
        )

    for number in (signal.SIGINT, signal.SIGKILL):
        call = start(stderr=subprocess.PIPE, text=True)
        while not any(tmp_path.glob("out/.snakemake/incomplete/*")) or not any(
            tmp_path.glob("out/.snakemake/locks/*")
        ):
            assert call.poll() is None
            time.sleep(0.02)
        (os.killpg if number == signal.SIGINT else os.kill)(call.pid, number)
        said = call.communicate()[1]
        assert not (tmp_path / "out/summary.csv").exists()  # so no worker went on
        if number == signal.SIGINT:
            assert (call.returncode, said.splitlines()[-1][:11]) == (130, "interrupted")

    screen, terminal = pty.openpty()
    call, shown = start(stdout=terminal, stderr=terminal), b""
    os.close(terminal)
    with suppress(OSError):
        while text := os.read(screen, 65536):
            shown += text
    assert call.wait() == 0, shown.decode()
    assert (b"\rTesting" in shown, b"rule " in shown) == (True, False)
    assert figures(tmp_path / "out")["descriptors_flow"] == ("100.0", "2")


@pytest.mark.slow
def test_a_job_that_fails_is_one_line_with_its_cause(tmp_path):
    (write_lab(tmp_path) / "data/lab/left0.mp4").write_bytes(b"")
    with pytest.raises(
        AssertionError, match=r"error: 1 of \d+ clips were skipped.*left0.* The log"
    ):
        study(tmp_path, TABLE, "out", *SMALL)


@pytest.mark.parametrize(
    ("old", "new", "options", "message"),
    [
        ("left0.mp4", "lefty.mp4", [], "1 of 12 listed clips were not found: lefty"),
        ("left0.mp4,left", "left0.mp4,", [], "clips.csv, line 2: the label is empty"),
        (
            "test,p3",
            "test,p0",
            ["--group", "person"],
            "person p0 in both the training and the test",
        ),
        ("down3.mp4,down", "down3.mp4,up", [], "no training clips of up"),
        ("", "", ["--sensitive", "persn"], "Did you mean 'person'"),
        ("", "", ["--learner", "probes"], "Did you mean 'probe'"),
        ("", "", ["--group", "person", "--folds", "5"], "4 values of person are too few"),
    ],
)
def test_a_mistake_is_one_line_before_any_job(folder, capfd, old, new, options, message):
    table = write_lab(folder) / TABLE
    table.write_text(table.read_text().replace(old, new))
    with pytest.raises(SystemExit, match="1"):
        main(["study", TABLE, "out", *options])
    (line,) = capfd.readouterr().err.splitlines()
    assert message in line
    assert not Path("out/results").exists()


def test_options_become_config_and_the_users_own_file_is_kept(folder):
    def made(*options):
        main(["study", TABLE, "out", "--no-run", *options])
        return yaml.safe_load(Path("out/study.yaml").read_text())["studies"]["lab"]

    (write_lab(folder) / "recipe.yaml").write_text("{flow: {size: 20}, mhi: null}")
    assert made() == {"dataset": "lab", "split": True}
    Path("out/config.yaml").write_text("seed: 3")
    own = made("--folds", "2", "--sensitive", "tall", "--recipe", "recipe.yaml")
    assert (own["split"], own["folds"], own["sensitive"]) == (False, 2, ["tall"])
    assert own["recipe"] == {"flow": {"size": 20}, "mhi": None}
    assert (Path("out/config.yaml").read_text(), Path("out/results").exists()) == ("seed: 3", False)


@pytest.mark.parametrize(("out", "message"), [("mine", "is no study's"), ("in/out", "lies inside")])
def test_a_folder_with_other_uses_is_left_alone(folder, capfd, out, message):
    for name in ("in", "mine"):
        Path(name).mkdir()
    Path("mine/summary.csv").write_text("mine")
    before = sorted(folder.rglob("*"))
    with pytest.raises(SystemExit):
        main(["study", "in", out])
    assert (message in capfd.readouterr().err, sorted(folder.rglob("*"))) == (True, before)
