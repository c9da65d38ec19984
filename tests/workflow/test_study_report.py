"""A study's report and summary are passed on: they name nothing, and count what was scored."""

import re
import sys

import pytest

from tests.footage import sliding, write_video
from tests.projects import WAYS, rows_of, run, warm_jobs, write_yaml

NAMES = ["annika", "bobby", "cyril"]


def write_footage(folder):
    """Write jones.csv: three people's clips, a still one, and a fourth person's empty file."""
    rows = ["path,label,person"]
    for seed, name in enumerate(NAMES):
        for label, way in WAYS.items():
            write_video(folder / f"{name}_{label}.mp4", sliding(seed=seed, **way))
            rows.append(f"{name}_{label}.mp4,{label},{name}")
    write_video(folder / "annika_still.mp4", sliding(dx=0))
    (folder / "dorothy_left.mp4").write_bytes(b"")
    rows += ["annika_still.mp4,left,annika", "dorothy_left.mp4,left,dorothy"]
    (folder / "jones.csv").write_text("\n".join(rows))


@pytest.mark.slow
def test_a_default_study_names_nothing_and_leaves_a_skipped_clip_out_of_every_count(tmp_path):
    write_footage(tmp_path)
    command = [sys.executable, "-m", "motion", "study", "jones.csv", "out"]
    command += ["--learner", "descriptors", "--size", "32"]
    run(*command, "--no-run", cwd=tmp_path)
    write_yaml(tmp_path / "out/config.yaml", {"extraction": {"max_failed": 0.5}})
    terminal = " ".join(run(*command, cwd=tmp_path, **warm_jobs()).split())
    page = re.sub(r"base64,[^\"]+", "", (tmp_path / "out/report.html").read_text())
    summary = tmp_path / "out/summary.csv"

    private = "|".join([*NAMES, "dorothy", "jones", re.escape(str(tmp_path)), "zarr"])
    assert re.findall(private, page + summary.read_text()) == []
    assert "annika_still" in terminal
    assert "dorothy_left" in terminal

    assert "1 of 10 clips has" in page
    for text in (terminal, page):
        assert "for a new person" in text
        assert "scored on 10 clips, without 1" in text
    for name, count in {"Clips": 10, "Clips left out": 1, "People": 3}.items():
        assert f"<dt>{name}</dt><dd>{count}</dd>" in page
    action_data = {row["data"] for row in rows_of(summary) if row["setting"] == "action"}
    assert action_data == {"own footage (1 of 11 test clips missing)"}
