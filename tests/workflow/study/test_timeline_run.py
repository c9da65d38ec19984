"""Run a study of tiny recordings, and then erase one of them."""

import json
import shutil
import sys
from contextlib import chdir

import pytest

from models.timeline import fit
from motion.cli import main
from motion.core.errors import InputError
from motion.core.job import Context
from motion.core.layout import STUDY_HEADER
from tests.projects import rows_of, run, warm_jobs, write_yaml
from tests.recordings import BOUT_SECONDS, SECONDS, keep_rows, write_recordings
from tests.workflow.test_traces import naming

pytestmark = pytest.mark.slow

STUDY = [sys.executable, "-m", "motion", "study", "data/lab/clips.csv", "out", "--size", "32"]
STUDY += ["--learner", "timeline", "--folds", "2", "--cores", "2"]
STORE = "out/results/stores/lab.zarr"


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    """A study of three recordings, and of a fourth that is damaged."""
    folder = tmp_path_factory.mktemp("timeline")
    table = write_recordings(folder, count=4)
    (table.parent / "day3.mp4").write_bytes(b"no video")
    keep_rows(table, lambda row: "day3" not in row or "day3.mp4,1," in row)
    write_yaml(folder / "out/config.yaml", {"extraction": {"max_failed": 0.1}})
    (folder / "out/study.yaml").write_text(STUDY_HEADER)
    (folder / "printed").write_text(run(*STUDY, cwd=folder, **warm_jobs()))
    return folder


@pytest.fixture
def copy(done, tmp_path):
    shutil.copytree(done, tmp_path, dirs_exist_ok=True)
    with chdir(tmp_path):
        yield tmp_path


def test_the_study_scores_whole_recordings_and_saves_a_timeline(done):
    rows = rows_of(done / "out/summary.csv")
    figures = {(row["method"], row["setting"], row["metric"]): row["value"] for row in rows}
    assert float(figures["majority", "timeline", "frame_accuracy"]) == 50
    assert float(figures["timeline_flow_mhi", "timeline", "frame_accuracy"]) > 80
    recorded = float(figures["timeline_flow_mhi", "timeline", "recorded_seconds"])
    assert recorded == pytest.approx(3 * SECONDS, abs=1)
    assert "<svg" in (done / "out/report.html").read_text()

    model = json.loads((done / "out/model/model.json").read_text())
    assert (model["kind"], model["classes"]) == ("timeline", ["bounce", "sway"])
    assert model["steps"]["footage"] == {"fps": 8, "aspect": 1.33, "content": "colour"}
    assert (model["usual_seconds"], len(model["training_videos"])) == (BOUT_SECONDS, 3)
    for label, threshold in model["alert_thresholds"].items():
        in_table = figures["timeline_flow_mhi", f"timeline/{label}", "alert_threshold"]
        assert float(in_table) == threshold
    assert len(model["alert_thresholds"]) == 2


def test_an_unreadable_recording_is_named_and_counts_against_the_limit(copy):
    assert "the timeline leaves out skipped recordings: day3 (" in (copy / "printed").read_text()
    files = (copy / "out/cache/plan/timeline").glob("*.json")
    specs = [fit.FitSpec.model_validate_json(file.read_bytes()) for file in files]
    on_all = max(specs, key=lambda spec: len(spec.recordings))
    with chdir("out"), pytest.raises(InputError, match=r"1 of 13 clips were skipped.*day3"):
        fit.main(on_all.model_copy(update={"max_failed": 0.05}), Context(copy / "strict"))


@pytest.mark.parametrize(
    ("chosen", "video", "n_models"),
    [("day0", "day0", 4), ("day3", "day3", 0), ("day1@1-4", None, 4)],
)
def test_erasing_removes_all_that_was_made_of_a_recording(copy, capsys, chosen, video, n_models):
    main(["erase", STORE, chosen])
    assert f"{n_models} of 5 model(s)" in capsys.readouterr().out
    assert len(list(copy.glob("out/cache/features/lab/recording-*"))) == 3
    assert len(list(copy.glob("out/results/runs/timeline/*.npz"))) == 1
    if video:
        assert naming("out", [video.encode()]) == []


def test_the_timelines_accuracy_is_printed_early_and_again_in_the_conclusion(done):
    lines = (done / "printed").read_text().splitlines()
    early, final = (line for line in lines if line.startswith("The timeline is right for"))
    assert early == final
