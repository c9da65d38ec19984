"""Change one thing in a finished project, and check the exact set of jobs that would run."""

import os
import shutil
import signal
import subprocess
import time

import pytest

import motion
from motion.cli import main
from tests.footage import sliding, write_video
from tests.projects import (
    LAB,
    LEAK,
    checkout,
    command,
    edit,
    jobs_in,
    rows_of,
    snakemake,
    write_lab,
    write_yaml,
)
from workflow.config.layers import merged

pytestmark = pytest.mark.slow

TARGET = "results/leak.csv"
TABLE = {"table leak"}
SEALS = {"seal lab.flow", "seal lab.mhi"}
MODELS = ("i3d_flow", "i3d_flow_mhi")
RUNS_ON_IMPORT = "assert True"  # it counts for every job that uses anything of its module
KEEP_OLD_RESULTS = ("--rerun-triggers", "mtime", "input")


def scoring(*models):
    return {f"evaluate attack-{model}-lab" for model in models} | TABLE


def attacks(*models):
    return {f"train attack-{model}-lab" for model in models} | scoring(*models)


def pretraining(*models):
    return {f"train pretrain-{model}-lab" for model in models} | attacks(*models)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = write_lab(checkout(tmp_path_factory.mktemp("finished")))
    snakemake(folder, LAB, TARGET)
    return folder


@pytest.fixture
def project(finished, tmp_path):
    """Copy the finished project, so that every test also moves it."""
    return shutil.copytree(finished, tmp_path / "a moved project", symlinks=True)


def reruns(project, changes=None, *options):
    """Return the jobs that a dry run lists, under some changes to config."""
    output = snakemake(project, merged(LAB, changes or {}), TARGET, "--dry-run", *options)
    return set(jobs_in(output))


def append(module, line):
    module.write_text(f"{module.read_text()}\n{line}\n")


def test_comments_unused_code_touches_order_places_and_the_site_rerun_nothing(project):
    edit(project / "models/training/attack.py", '"""', '# A remark.\n\n"""Reworded. ')
    append(project / "models/training/loop.py", "UNUSED = 0")
    append(project / "models/backbones/x3d.py", RUNS_ON_IMPORT)
    append(project / "motion/cli/predict.py", RUNS_ON_IMPORT)
    shutil.move(project / "data", project / "elsewhere")
    for path in [
        *project.glob("elsewhere/lab/*"),
        project / "descriptions.yaml",
        project / "tables/leak.yaml",
    ]:
        path.touch()
    site = {
        "resources": {"train": {"threads": 2}},
        "compute": {"partition": "big"},
        "extraction": {"backend": "torch"},
    }
    config = dict(reversed(merged(LAB, site | {"data_root": str(project / "elsewhere")}).items()))
    assert "Nothing to be done" in snakemake(project, config, TARGET, "--dry-run")


def test_a_learning_rate_reruns_that_training_and_what_follows(project):
    change = {"models": {"i3d_flow": {"training": {"pretrain": {"learning_rate": 0.1}}}}}
    assert reruns(project, change) == pretraining("i3d_flow")


def test_a_tasks_code_reruns_its_jobs_unless_old_results_are_kept(project):
    append(project / "models/training/attack.py", "EDITED = 1")
    assert reruns(project) == attacks(*MODELS)
    assert reruns(project, {}, *KEEP_OLD_RESULTS) == set()


def test_a_changed_layout_reruns_its_table_even_where_old_results_are_kept(project):
    edit(project / "tables/leak.yaml", "title: Leak", "title: Leaks")
    assert reruns(project, {}, *KEEP_OLD_RESULTS) == TABLE


def test_a_saved_model_is_not_tested_on_a_video_that_it_was_trained_on(project):
    (model,) = project.glob("results/runs/pretrain-i3d_flow-*/model")
    shutil.copytree(model, project / "saved")
    changes = {"roles": {"pretraining": {"i3d_flow": "saved"}}}
    assert reruns(project, changes) == attacks("i3d_flow")
    shutil.copy(project / "data/lab/down0.mp4", project / "data/lab/left3.mp4")
    with pytest.raises(
        AssertionError, match=r"lab tests left3, which the saved model \w+ was trained on"
    ):
        reruns(project, changes)


def test_a_metrics_code_reruns_only_the_table(project):
    append(project / "reports/metrics/base.py", RUNS_ON_IMPORT)
    assert reruns(project) == TABLE


def test_delta_reruns_the_mhi_and_the_models_that_read_it(project):
    jobs = reruns(project, {"recipe": {"mhi": {"delta": 20}}})
    assert jobs == {"extract lab.mhi", "seal lab.mhi"} | pretraining("i3d_flow_mhi")


def test_a_description_reruns_the_text_bank_and_what_follows(project):
    write_yaml(project / "mine.yaml", {"left": ["It drifts off."]})
    jobs = reruns(project, {"text": {"overrides": "mine.yaml"}})
    assert jobs == {"text_bank 3-described"} | pretraining(*MODELS)


@pytest.mark.parametrize(
    ("old", "new", "jobs"),
    [
        ("left0.mp4,left", "left0.mp4,down", pretraining(*MODELS)),
        ("train,p0,0", "train,p0,1", attacks(*MODELS)),
        ("test,p3,0", "test,p3,1", TABLE),
    ],
)
def test_a_correction_reruns_the_runs_that_read_it_and_no_extraction(project, old, new, jobs):
    edit(project / "data/lab/clips.csv", old, new)
    assert reruns(project) == jobs | SEALS  # sealing writes the store's side table


def test_only_new_and_replaced_clips_are_decoded(project):
    write_video(project / "data/lab/left3.mp4", sliding(seed=8))
    write_video(project / "data/lab/new.mp4", sliding(seed=9))
    edit(project / "data/lab/clips.csv", "down3.mp4", "new.mp4")
    shutil.rmtree(project / "results/logs")
    jobs = set(jobs_in(snakemake(project, LAB, TARGET)))
    assert jobs == {"extract lab.flow-mhi"} | SEALS | scoring(*MODELS)
    logs = "".join(path.read_text() for path in (project / "results/logs").rglob("*.log"))
    assert logs.count("went through") == 1
    assert "went through 2 clips" in logs
    ids = motion.open_store(project / "results/stores/lab.zarr").ids
    assert "new" in ids
    assert "down3" not in ids


def test_a_damaged_shard_is_extracted_again_and_no_model_is_retrained(project):
    store = project / "results/stores/lab.zarr"
    (shard,) = store.glob("flow-*/c.*")
    shard.write_bytes(b"x" + shard.read_bytes()[1:])
    assert set(jobs_in(snakemake(project, LAB, TARGET))) == {"seal lab.flow"}
    main(["verify", str(store)])
    assert reruns(project) == set()


def test_a_kill_during_sealing_retrains_nothing(project):
    next(project.glob("results/stores/lab.zarr/.work/sealed/lab.flow*")).unlink()
    append(project / "models/training/evaluate.py", "EDITED = 1")
    jobs = {job for job in reruns(project) if "extract" not in job}
    assert jobs == {"seal lab.flow"} | scoring(*MODELS)


def test_a_ready_store_gives_the_same_motion_figures_with_no_video(project, folder):
    main(["export", str(project / "results/stores/lab.zarr"), str(folder / "shared"), "--as-is"])
    shutil.copy(project / "descriptions.yaml", folder)
    rows = [{"method": "majority"}, {"method": "i3d_flow"}, {"method": "frame_rgb"}]
    write_yaml(folder / "tables/leak.yaml", LEAK | {"rows": rows})
    config = merged(LAB, {"datasets": {"lab": {"store": "shared"}}})
    jobs = jobs_in(snakemake(folder, config, TARGET))
    assert not [job for job in jobs if job.startswith(("extract", "seal"))]
    *motion_rows, _, rgb = rows_of(folder / TARGET)
    assert motion_rows == rows_of(project / TARGET)[:4]
    assert rgb["value"] == ""
    assert rgb["source"] == "unavailable: lab is a store with no RGB"
    other = merged(config, {"recipe": {"flow": {"frames": 12}}})
    refused = subprocess.run(**command(folder, other, TARGET), check=False)
    assert "its frames is 16, not 12" in refused.stdout


def test_a_killed_workflow_finishes_with_the_unbroken_result(project):
    write_yaml(project / "tables/leak.yaml", LEAK | {"rows": [{"method": "i3d_flow"}]})
    config = merged(
        LAB, {"training": {"attack": {"epochs": 30}}, "compute": {"checkpoint_seconds": 0}}
    )
    old = set(project.glob("results/runs/*"))
    running = subprocess.Popen(
        **command(project, config, TARGET) | {"stdout": subprocess.DEVNULL}, start_new_session=True
    )
    while running.poll() is None and not list(project.glob("results/runs/*/checkpoint.pt")):
        time.sleep(0.01)
    os.killpg(running.pid, signal.SIGKILL)
    running.wait()
    snakemake(project, config, "--unlock")
    snakemake(project, config, TARGET, "--rerun-incomplete")
    (run,) = set(project.glob("results/runs/*")) - old
    assert "resuming from step" in (project / f"results/logs/train/{run.name}.log").read_text()
    resumed = (run / "model/model.safetensors").read_bytes()
    shutil.rmtree(run)
    snakemake(project, config, str(run.relative_to(project) / "curve.csv"))
    assert (run / "model/model.safetensors").read_bytes() == resumed
