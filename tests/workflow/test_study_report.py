"""A study's report and summary are passed on: they name nothing, and count what was scored."""

import json
import re
import sys

import pytest

from reports.settings import Cell, TableSpec, Trial
from reports.study.page import _runs_without_names
from tests.footage import sliding, write_video
from tests.projects import WAYS, rows_of, run, warm_jobs, write_yaml

NAMES = ["annika", "bobby", "cyril"]


@pytest.mark.slow
def test_a_default_study_names_nothing_and_leaves_a_skipped_clip_out_of_every_count(tmp_path):
    rows = ["path,label,person"]
    for seed, name in enumerate(NAMES):
        for label, way in WAYS.items():
            write_video(tmp_path / f"{name}_{label}.mp4", sliding(seed=seed, **way))
            rows.append(f"{name}_{label}.mp4,{label},{name}")
    write_video(tmp_path / "annika_still.mp4", sliding(dx=0))
    (tmp_path / "dorothy_left.mp4").write_bytes(b"")
    rows += ["annika_still.mp4,left,annika", "dorothy_left.mp4,left,dorothy"]
    (tmp_path / "jones.csv").write_text("\n".join(rows))
    command = [sys.executable, "-m", "motion", "study", "jones.csv", "out"]
    command += ["--learner", "descriptors", "--size", "32"]
    run(*command, "--no-run", cwd=tmp_path)
    write_yaml(tmp_path / "out/config.yaml", {"extraction": {"max_failed": 0.5}})
    said = " ".join(run(*command, cwd=tmp_path, **warm_jobs()).split())
    page = re.sub(r"base64,[^\"]+", "", (tmp_path / "out/report.html").read_text())

    private = "|".join([*NAMES, "dorothy", "jones", re.escape(str(tmp_path)), "zarr"])
    assert re.findall(private, page + (tmp_path / "out/summary.csv").read_text()) == []
    assert ("annika_still" in said, "dorothy_left" in said) == (True, True)
    assert "1 of 10 clips has" in page
    for text in (said, page):
        assert ("for a new person" in text, "scored on 10 clips, without 1" in text) == (True, True)
    for name, count in {"Clips": 10, "Clips left out": 1, "People": 3}.items():
        assert f"<dt>{name}</dt><dd>{count}</dd>" in page
    actions = [x for x in rows_of(tmp_path / "out/summary.csv") if x["setting"] == "action"]
    assert {x["data"] for x in actions} == {"own footage (1 of 11 test clips missing)"}


def test_a_training_run_is_shown_without_its_dataset_its_files_and_the_people_that_it_names(folder):
    (run_folder := folder / "study_attack-i3d_flow-jones-0a").mkdir()
    spec = {"network": {"attributes": {"person": NAMES}}, "source": {"listing": "cache/jones.json"}}
    record = {"versions": {}, "spec": spec | {"training": {"batch": 16}}}
    (run_folder / "run.json").write_text(json.dumps(record))
    (run_folder / "curve.csv").write_text("step,loss\n10,9\n")
    cell = Cell.model_construct(trials=[Trial(runs=[str(run_folder)])])
    (shown,) = _runs_without_names(TableSpec.model_construct(cells=[cell]))
    assert (shown.name, shown.settings) == ("1-study_attack-i3d_flow", "{batch: 16}\n")
