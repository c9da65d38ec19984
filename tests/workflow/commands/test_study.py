"""`motion study`, as a user types it."""

import json
import os
import pty
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import chdir, suppress
from pathlib import Path

import numpy as np
import pytest
import yaml

import motion
from models.descriptors import classify
from motion.cli import main
from motion.cli import predict_main as predict
from motion.core.files import to_json
from motion.core.job import Context
from motion.core.scores import Scores
from tests.footage import sliding, write_video
from tests.motion.datasets.annotations.tools import observation, project
from tests.projects import jobs_in, rows_of, run, spec_of, warm_jobs, write_lab
from tests.stores import flip_a_byte
from workflow.commands import study as study_command
from workflow.commands.progress import STAGES
from workflow.config.layers import load_config
from workflow.data.planner import Planner
from workflow.jobs.environment import PROJECT
from workflow.jobs.graph import Graph
from workflow.jobs.patterns import RULES

TABLE = "data/lab/clips.csv"
SMALL = ["--learner", "descriptors", "--size", "32"]
BY_PERSON = [TABLE, "out", "--group", "Person", *SMALL]
MOTION_STUDY = [sys.executable, "-m", "motion", "study"]


def study(folder, *arguments, **environment):
    """Run the command, and return all that it prints."""
    return run(*MOTION_STUDY, *arguments, cwd=folder, **(environment or warm_jobs()))


def top1_rows(out):
    """Return the summary's rows of accuracy, by method."""
    return {row["method"]: row for row in rows_of(out / "summary.csv") if row["metric"] == "top1"}


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    """A study on its table's split, by a Python that has no torch and no network."""
    folder = write_lab(tmp_path_factory.mktemp("command") / "my lab's {files}")
    (folder / "blocked").mkdir()
    (folder / "blocked/torch.py").write_text("raise ImportError('no torch')")
    bare = {"PYTHONPATH": f"{folder / 'blocked'}{os.pathsep}{PROJECT}", "HF_HUB_OFFLINE": "1"}
    (folder / "output").write_text(study(folder, *BY_PERSON, "--cores", "2", **bare))
    motion_predict = [sys.executable, "-c", "from motion.cli import predict_main; predict_main()"]
    predicted = run(*motion_predict, "out/model", "data/lab/left3.mp4", cwd=folder, **bare)
    (folder / "predicted").write_text(predicted)
    return folder


@pytest.fixture
def study_here(folder, monkeypatch):
    """Return a function that runs the command with its worker in this process."""

    def run_worker(module, options):
        with chdir(folder):  # the study changes the current folder
            study_command.main(**json.loads(to_json(options)))

    monkeypatch.setattr("motion.cli.study.run_in_workflow", run_worker)
    return lambda *arguments: main(["study", *arguments])


def test_every_rule_is_in_one_stage():
    staged = [rule for rules in STAGES.values() for rule in rules]
    assert sorted(staged) == sorted(RULES)


@pytest.mark.slow
def test_it_shows_each_stage_once_and_ends_with_the_figures_and_the_report(done):
    lines = (done / "output").read_text().splitlines()
    title_width = max(map(len, STAGES))
    during_the_run = lines[: lines.index("")]
    stages = [line[:title_width].strip() for line in during_the_run if re.search(r"\d/\d", line)]
    assert sorted(stages) == sorted(set(STAGES) - {"Downloading weights", "Training"})
    assert lines[-1] == "report: out/report.html"
    accuracy = next(line for line in lines if line.startswith("action, by descriptors"))
    assert "100.0 (2-100)" in accuracy
    row = top1_rows(done / "out")["descriptors_flow"]
    assert float(row["value"]) == 100
    assert row["n"] == "1"
    assert "own split trains on 9 clips" in (done / "out/report.html").read_text()
    assert (done / "predicted").read_text().splitlines()[1].endswith("left")
    assert not (done / "out/cache/frames").exists()


@pytest.mark.slow
def test_it_prints_the_accuracy_before_its_last_jobs_end_and_again_in_the_conclusion(done):
    lines = (done / "output").read_text().splitlines()
    early, final = (n for n, line in enumerate(lines) if "is recognised in 100% of clips" in line)
    assert lines[early] == lines[final]
    assert early < next(n for n, line in enumerate(lines) if line.startswith("Writing the report"))


@pytest.mark.slow
def test_a_second_call_does_nothing_and_nor_does_snakemake_there(done):
    assert "Nothing has changed." in study(done, *BY_PERSON, "--cores", "1")
    assert "Nothing to be done" in run("snakemake", "--dry-run", cwd=done / "out")


@pytest.mark.slow
def test_a_corrected_label_refits_and_describes_no_clip_again(done, tmp_path):
    folder = shutil.copytree(done, tmp_path / "copy")
    study(folder, *BY_PERSON)
    table = folder / TABLE
    table.write_text(table.read_text().replace("left3.mp4,left", "left3.mp4,down"))
    output = study(folder, *BY_PERSON)
    log = (folder / "out/results/logs/snakemake.log").read_text()
    assert "data/lab" not in log.partition("Building DAG")[0]  # an address may hold a token
    # The clip now belongs to the class that is left out, to measure `unknown`.
    n_jobs = {job.split()[0]: count for job, count in jobs_in(log).items()}
    assert set(n_jobs) == {"seal", "evaluate", "pack", "table", "html"}
    assert n_jobs["evaluate"] == 1
    assert "66.7" in output


@pytest.mark.slow
def test_it_repairs_a_damaged_shard_and_then_goes_on_with_no_video(done, tmp_path):
    folder = shutil.copytree(done, tmp_path / "copy")
    store = folder / "out/results/stores/lab.zarr"
    shard = next(store.glob("flow-*/c.*"))
    status = shard.stat()
    flip_a_byte(shard)
    os.utime(shard, ns=(status.st_atime_ns, status.st_mtime_ns))
    study(folder, *BY_PERSON)
    main(["verify", str(store)])

    for video in folder.glob("data/lab/*.mp4"):
        video.unlink()
    write_video(folder / "data/lab/new.mp4", sliding(seed=7, dx=-2))
    with (folder / TABLE).open("a") as table:
        table.write("new.mp4,left,test,p3,0\n")
    assert "12 clip(s) have no video to read" in study(folder, *BY_PERSON)
    rows = top1_rows(folder / "out")
    assert float(rows["descriptors_flow"]["value"]) == 100
    assert rows["descriptors_rgb"]["value"] == ""
    assert len(motion.open_store(store).ids) == 13
    assert motion.load_model(folder / "out/model").classes == ["down", "left", "right"]


@pytest.mark.slow
def test_the_model_predicts_the_evaluations_scores(done, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(done / "out")
    pack = spec_of(Graph().get("pack", "lab"))
    clips = {"train": pack["train"], "test": pack["train"], "group": pack["group"]}
    classify.main(classify.ScoresSpec(targets=["label"], **clips), Context(tmp_path / "scores"))
    scores = Scores.load(tmp_path / "scores")
    capsys.readouterr()

    predict(["model", str(done / "data/lab"), "--format", "json"])
    predicted = []
    for window in json.loads(capsys.readouterr().out):
        by_label = {entry["label"]: entry["score"] for entry in window["top"]}
        predicted.append([by_label[label] for label in scores.classes["label"]])
    np.testing.assert_allclose(predicted, scores.probabilities["label"], atol=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "message"), [({"version": 2}, "Upgrade"), ({"classes": ["a"]}, "damaged")]
)
def test_the_model_describes_itself_and_is_refused_if_that_changes(done, tmp_path, change, message):
    model = shutil.copytree(done / "out/model", tmp_path / "model")
    description = json.loads((model / "model.json").read_text())
    assert description["format"] == 1
    assert len(description["training_videos"]) == 12
    (model / "model.json").write_text(json.dumps(description | change))
    with pytest.raises(SystemExit, match=message):
        predict([str(model), str(done / "data/lab")])


@pytest.mark.slow
def test_another_lab_gets_the_same_figures_from_an_export_of_its_flow(done, tmp_path):
    store = done / "out/results/stores/lab.zarr"
    main(["export", str(store), str(tmp_path / "gift.zarr"), "--flow-only", "--as-is"])
    study(tmp_path, "gift.zarr", "out", "--group", "person", "--learner", "descriptors")
    ours = top1_rows(done / "out")
    theirs = top1_rows(tmp_path / "out")
    assert theirs["descriptors_flow"]["value"] == ours["descriptors_flow"]["value"]
    assert theirs["descriptors_flow"]["n"] == ours["descriptors_flow"]["n"]
    assert theirs["descriptors_rgb"]["value"] == ""
    assert theirs["descriptors_flow_mhi"]["value"] == ""
    streams = json.loads((tmp_path / "out/model/model.json").read_text())["streams"]
    assert [stream["kind"] for stream in streams] == ["flow"]


@pytest.mark.slow
def test_class_folders_are_cross_validated_with_bars_on_a_terminal_after_a_kill(tmp_path):
    for row in rows_of(write_lab(tmp_path) / TABLE):
        (tmp_path / "classes" / row["label"]).mkdir(parents=True, exist_ok=True)
        shutil.copy(tmp_path / "data/lab" / row["path"], tmp_path / "classes" / row["label"])
    out = tmp_path / "out"

    def start(**streams):
        command = [*MOTION_STUDY, "classes", "out", "--folds", "2", *SMALL]
        environment = os.environ | warm_jobs()
        return subprocess.Popen(
            command, cwd=tmp_path, env=environment, start_new_session=True, **streams
        )

    def start_and_wait_for_a_job():
        process = start(stderr=subprocess.PIPE, text=True)
        while not all(any(out.glob(f".snakemake/{name}/*")) for name in ("incomplete", "locks")):
            assert process.poll() is None
            time.sleep(0.02)
        return process

    interrupted = start_and_wait_for_a_job()
    os.killpg(interrupted.pid, signal.SIGINT)
    _, errors = interrupted.communicate()
    assert interrupted.returncode == 130
    assert errors.splitlines()[-1].startswith("interrupted")
    killed = start_and_wait_for_a_job()
    killed.kill()
    killed.communicate()
    assert not (out / "summary.csv").exists()  # so no worker went on

    screen, terminal = pty.openpty()
    finishing = start(stdout=terminal, stderr=terminal)
    os.close(terminal)
    shown = b""
    with suppress(OSError):  # as the terminal closes
        while chunk := os.read(screen, 65536):
            shown += chunk
    assert finishing.wait() == 0, shown.decode()
    assert b"\rTesting" in shown
    assert b"rule " not in shown
    row = top1_rows(out)["descriptors_flow"]
    assert float(row["value"]) == 100
    assert row["n"] == "2"


@pytest.mark.slow
def test_a_job_that_fails_is_one_line_with_its_cause(tmp_path):
    (write_lab(tmp_path) / "data/lab/left0.mp4").write_bytes(b"")
    message = r"error: 1 of \d+ clips were skipped.*left0.* The log"
    with pytest.raises(AssertionError, match=message):
        study(tmp_path, TABLE, "out", *SMALL)


@pytest.mark.parametrize(
    ("old", "new", "options", "message"),
    [
        ("left0.mp4", "lefty.mp4", "", "error: 1 of 12 listed clips were not found: lefty"),
        ("left0.mp4,left", "left0.mp4,", "", "clips.csv, line 2: the label is empty"),
        ("test,p3", "test,p0", "--group person", "person p0 in both the training and the test"),
        ("down3.mp4,down", "down3.mp4,up", "", "no training clips of up"),
        ("", "", "--sensitive persn", "Did you mean 'person'"),
        ("", "", "--learner probes", "Did you mean 'probe'"),
        ("", "", "--group person --folds 5", "4 values of person are too few"),
    ],
)
def test_a_mistake_is_one_line_before_any_job(folder, study_here, old, new, options, message):
    table = write_lab(folder) / TABLE
    table.write_text(table.read_text().replace(old, new))
    with pytest.raises(SystemExit) as error:
        study_here(TABLE, "out", *options.split())
    (line,) = str(error.value).splitlines()
    assert message in line
    assert not Path("out/results").exists()


def test_options_become_config_and_the_users_own_file_is_kept(folder, study_here):
    def saved_settings(*options):
        study_here(TABLE, "out", "--no-run", *options)
        return yaml.safe_load(Path("out/study.yaml").read_text())["studies"]["lab"]

    write_lab(folder)
    assert saved_settings() == {"dataset": "lab", "split": True}

    Path("recipe.yaml").write_text("{flow: {size: 20}, mhi: null}")
    Path("out/config.yaml").write_text("seed: 3")
    assert saved_settings("--folds", "2", "--sensitive", "tall", "--recipe", "recipe.yaml") == {
        "dataset": "lab",
        "split": False,
        "folds": 2,
        "sensitive": ["tall"],
        "recipe": {"flow": {"size": 20}, "mhi": None},
    }
    assert Path("out/config.yaml").read_text() == "seed: 3"
    assert not Path("out/results").exists()


@pytest.mark.parametrize(("out", "message"), [("mine", "is no study's"), ("in/out", "lies inside")])
def test_a_folder_with_other_uses_is_left_alone(folder, study_here, out, message):
    Path("in").mkdir()
    Path("mine").mkdir()
    Path("mine/summary.csv").write_text("mine")
    before = sorted(folder.rglob("*"))
    with pytest.raises(SystemExit, match=message):
        study_here("in", out)
    assert sorted(folder.rglob("*")) == before


def test_an_annotation_files_subjects_are_saved_and_its_edits_are_read(folder, study_here):
    def plan(last_end):
        observations = {}
        for person in range(3):
            for way in ("left", "down"):
                video = f"D:/ward/{way}{person}.mp4"
                observations[f"{way}{person}"] = observation(
                    {video: 1.2},
                    *[(time, f"p{person}", "walk") for time in (0, 0.5)],
                    *[(time, "", "sit") for time in (0.5, last_end)],
                    *[(time, "nurse", "walk") for time in (0, 1)],
                )
        (folder / "data/lab/ward.boris").write_text(json.dumps(project(**observations)))
        subjects = ["p0", "p1", "p2", "No focal subject"]
        options = [word for subject in subjects for word in ("--subject", subject)]
        study_here("data/lab/ward.boris", "out", *SMALL, *options, "--no-run")
        saved = yaml.safe_load((folder / "out/study.yaml").read_text())["datasets"]["ward"]
        assert (saved["format"], saved["subject"]) == ("boris", subjects)
        graph = Graph()
        with chdir(folder / "out"), graph.transaction():
            planner = Planner(load_config({"datasets": {"ward": saved}}), graph)
            return [clip.id for clip in planner.benchmarks.located("ward").clips]

    write_lab(folder)
    assert "left0@0.5-1.1" not in plan(last_end=1)
    assert "left0@0.5-1.1" in plan(last_end=1.1)
