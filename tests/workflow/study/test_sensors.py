"""A study, its model and its store, for each sensor."""

import sys

import numpy as np
import pytest
import yaml
from PIL import Image
from scipy.io import savemat

from benchmarks.events import simulate
from motion.cli import main
from motion.cli import predict_main as predict
from motion.video.picture import Picture
from tests.projects import rows_of, run, warm_jobs
from tests.workflow.planning import default_study, plan_study

STUDY = [sys.executable, "-m", "motion", "study"]
SMALL = ["--learner", "descriptors", "--size", "32", "--cores", "2"]
STEPS = {"left": -1, "right": 1}


def write_clip(stem, sensor, step, row):
    """A round body crosses the frame. Return the file's name."""
    t, y, x = np.ogrid[:12, :8:0.25, :8:0.25]
    body = np.exp(-((x - 4 - 0.3 * step * (t - 6)) ** 2 + (y - row) ** 2) / 2)
    if sensor == "depth":
        depth = ((body > 0.3) * (2000 - 300 * body)).astype(np.uint16)
        path = stem.with_suffix(".mat")
        savemat(path, {"d_depth": np.moveaxis(depth, 0, 2)})
    elif sensor == "thermal":
        path = stem.with_suffix(".npy")
        np.save(path, 21 + 0.2 * t + 8 * body[:, ::4, ::4])
    else:
        pictures = (Picture(20 + 200 * frame, n / 25) for n, frame in enumerate(body))
        path = stem.with_suffix(".npz")
        np.savez(path, **simulate(pictures, 0.1))
    return path.name


def write_lab(folder, sensor):
    lines = ["path,label,split,site"]
    for label, step in STEPS.items():
        for take, site in enumerate(["NA", "EU", "?", "EU", "NA", "EU"]):
            name = write_clip(folder / f"{label}{take}", sensor, step, 3 + take * 0.4)
            lines.append(f"{name},{label},{'test' if take % 3 == 2 else 'train'},{site}")
    (folder / "clips.csv").write_text("\n".join(lines))


def top1(out):
    rows = rows_of(out / "summary.csv")
    return {row["method"]: float(row["value"] or "nan") for row in rows if row["metric"] == "top1"}


@pytest.mark.slow
@pytest.mark.parametrize("sensor", ["depth", "thermal", "events"])
def test_a_study_learns_from_a_sensor_and_its_model_and_store_need_no_option(
    tmp_path, capsys, sensor
):
    write_lab(tmp_path, sensor)
    options = ["--sensor", sensor, "--keep", "NA", *SMALL]
    output = run(*STUDY, "clips.csv", "out", *options, cwd=tmp_path, **warm_jobs())
    assert "raw frames" in output
    assert "2 attribute value(s) count as unknown: 2 '?' in site" in output
    assert top1(tmp_path / "out")["descriptors_flow_mhi"] == 100
    assert top1(tmp_path / "out")["descriptors_rgb"] >= 50
    assert "Descriptors, raw frames" in (tmp_path / "out/report.html").read_text()

    new = write_clip(tmp_path / "new", sensor, STEPS["right"], 4.1)
    predict([str(tmp_path / "out/model"), str(tmp_path / new)])
    assert capsys.readouterr().out.splitlines()[1].endswith("right")
    (store,) = (tmp_path / "out/results/stores").iterdir()
    main(["show", str(store), "left0", "-o", str(tmp_path / "a.gif")])
    with Image.open(tmp_path / "a.gif") as animation:
        assert animation.n_frames > 5


@pytest.mark.slow
def test_the_report_repeats_the_warnings_of_the_recipe_that_it_read(tmp_path):
    def study(limit):
        recipe = {"sensor": "thermal", "flow": {"frames": 8, "limit": limit}, "mhi": None}
        (tmp_path / "recipe.yaml").write_text(yaml.safe_dump(recipe))
        options = ["--recipe", "recipe.yaml", *SMALL]
        output = run(*STUDY, "clips.csv", "out", *options, cwd=tmp_path, **warm_jobs())
        return output, (tmp_path / "out/report.html").read_text()

    write_lab(tmp_path, "thermal")
    output, page = study(0.1)
    assert "12 of 12 clips have flow that is often clipped: left0, left1" in output
    assert "12 of 12 clips have flow that is often clipped. Raise" in page
    output, page = study(4)
    assert "clipped" not in output
    assert "clipped" not in page


def test_a_store_is_read_as_its_own_sensors_and_as_no_other(folder):
    write_lab(folder, "depth")
    options = ["--sensor", "depth", "--recipe", "demo", "--workers", "1"]
    main(["extract", "clips.csv", "lab.zarr", *options])

    def plan(sensor):
        config = default_study(learners=["descriptors"], sensor=sensor)
        _, table = plan_study(config | {"datasets": {"lab": {"store": "lab.zarr"}}})
        return table

    for sensor in (None, "depth"):
        assert {stream["sensor"] for stream in plan(sensor)["streams"]} == {"depth"}
    with pytest.raises(SystemExit, match="sensor is depth, not thermal"):
        plan("thermal")
