"""A whole audit, on footage in which people differ in height, and days in their scene."""

import html
import re
import stat
import sys
from itertools import product
from typing import NamedTuple

import numpy as np
import pytest

from motion.cli import predict_main as predict
from tests.footage import write_video
from tests.projects import rows_of, run, snakemake, warm_jobs, write_yaml

pytestmark = pytest.mark.slow

NAMES = ["ann", "bob", "cyd", "dee", "eve", "fay", "gus", "hal", "ivy"]
WAYS = {"向右": (0, 2), "向下": (2, 0)}


def figure_in_a_room(person, day, down, right):
    rng = np.random.default_rng([person, day, down])
    room = np.random.default_rng([person, day]).integers(40, 70, (64, 64), np.uint8)
    frames = np.tile(room, (7, 1, 1))
    body = np.kron(rng.integers(150, 255, (16, 4)), np.ones((3, 3)))[: 14 + 3 * person]
    for step, frame in enumerate(frames):
        frame[4 + down * step :, 16 + right * step :][: len(body), :12] = body
    return frames[..., None].repeat(3, axis=3)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audit")
    rows = ["path,label,person,day,age,town"]
    for (person, name), day in product(enumerate(NAMES), range(3)):
        for label, way in WAYS.items():
            path = f"{name}-{day}-{way[0]}.mp4"
            write_video(folder / path, figure_in_a_room(person, day, *way))
            rows.append(f"{path},{label},{name},{name}{day},{20 + 5 * person},{name}ton")
    (folder / "clips.csv").write_text("\n".join(rows), encoding="utf-8")
    return folder


class Study(NamedTuple):
    """What a study printed, its summary's rows by method, setting and metric, and its report."""

    output: str
    rows: dict
    page: str

    def value(self, setting, metric, method="whole_clip_flow"):
        return float(self.rows[method, setting, metric]["value"])


def study(lab, out, attackers, *options):
    audit = {"attackers": attackers, "permutations": 99}
    write_yaml(lab / "recipe.yaml", {"flow": {"frames": 6, "size": 64, "limit": 8}, "mhi": None})
    command = [sys.executable, "-m", "motion", "study", "clips.csv", out, "--group", "person"]
    command += ["--learner", "descriptors", "--sensitive", "person", *options]
    run(*command, "--no-run", cwd=lab)
    write_yaml(lab / out / "config.yaml", {"audit": audit, "study_input": {"frames.frames": 2}})
    output = run(*command, cwd=lab, **warm_jobs())
    summary = rows_of(lab / out / "summary.csv")
    rows = {(row["method"], row["setting"], row["metric"]): row for row in summary}
    return Study(output, rows, (lab / out / "report.html").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def audit(lab):
    options = ["--recording", "day", "--recipe", "recipe.yaml", "--sweep", "1"]
    return study(
        lab, "out", ["background", "body"], *options, "--sensitive", "age", "--sensitive", "town"
    )


def test_each_threat_finds_the_heights_with_an_interval_and_a_test(audit):
    for setting, metric, minimum in [
        ("person", "top1", 60),
        ("person/same recording", "top1", 60),
        ("person/other actions", "top1", 25),
        ("person/with action", "beyond_action", 40),
        ("person/linking", "auc", 80),
        ("reconstruction", "explained", 20),
    ]:
        found = audit.value(setting, metric)
        assert found > minimum, setting
        assert audit.value(setting, f"{metric}_low") < found, setting
        assert audit.value(setting, f"{metric}_high") >= found, setting
        assert audit.value(setting, "p_value") <= 0.05, setting


def test_an_age_is_a_number_and_a_town_for_each_person_is_unavailable(audit):
    assert audit.value("age", "mae") < audit.value("age", "mae", "chance") / 2
    for column in ("age", "town"):
        row = audit.rows["whole_clip_flow", column, "top1"]
        assert row["value"] == ""
        assert row["source"].startswith("unavailable: to be tested,")
    assert 'Whether "town" leaks is unknown' in audit.output


def test_the_sweep_shows_what_protection_buys(audit):
    bare = audit.value("person", "top1")
    protected = audit.value("strength 1/person", "top1")
    assert protected < bare / 2
    assert audit.value("strength 1/action", "top1", "descriptors_flow") > 90
    opening = html.unescape(audit.page.partition("<h2>")[0])
    assert f'"person" goes from {bare:.0f}% to {protected:.0f}% (' in opening


def test_the_report_opens_with_its_conclusion_and_names_nobody(audit, lab):
    page = re.sub(r"base64,[^\"]+", "", audit.page)
    assert re.search("other recordings than|even in recordings", page.partition("<h2>")[0])
    assert "<dt>Recordings</dt><dd>27</dd>" in page
    assert "向右" in page
    assert "demo" not in page.partition("</style>")[2].lower()
    assert not re.findall(rf"\b({'|'.join(NAMES)})(?:ton|\b|\d)", page)
    (key,) = lab.glob("out/results/studies/*/pseudonyms.csv")
    assert sorted(row["value"] for row in rows_of(key)) == NAMES
    assert stat.S_IMODE(key.stat().st_mode) == 0o600


def test_a_private_study_stores_no_raw_flow_and_its_model_reads_video(lab, capsys):
    private = study(lab, "private", ["energy"], "--recipe", "private", "--size", "32")
    assert len(list(lab.glob("private/results/stores/*.zarr/[fm]*-*"))) == 1
    assert private.value("person", "top1") < 40
    assert "assumes a still camera" in private.page
    predict([str(lab / "private/model"), str(lab / "ann-0-2.mp4"), "--top", "1"])
    assert "向下" in capsys.readouterr().out


def test_dinov2_is_a_learner_that_finds_the_heights(lab):
    columns = [
        {"task": "cross_validate", "target": "lab", "attribute": "person", "metrics": ["top1"]}
    ]
    write_yaml(
        lab / "tables/seen.yaml",
        {"title": "Seen", "rows": [{"method": "dinov2_mhi", "view": "clip"}], "columns": columns},
    )
    config = {"datasets": {"lab": {"format": "table", "root": str(lab)}}}
    snakemake(lab, config, "results/seen.csv")
    assert float(rows_of(lab / "results/seen.csv")[0]["value"]) > 30
