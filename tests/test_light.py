"""The light install, in a new environment."""

import os
import subprocess
import sys
import tomllib
import venv

import pytest

from motion.cli import predict_main as predict
from tests.exports import store_of, takes
from tests.footage import SMALL, write_video
from tests.projects import write_yaml
from tests.saved import OWN, recording, write_model, write_network
from workflow.jobs.environment import PROJECT


def test_it_has_the_full_installs_version_commands_and_bounds():
    full, light = (
        tomllib.loads((PROJECT / folder / "pyproject.toml").read_text())["project"]
        for folder in (".", "envs/light")
    )
    assert set(light["dependencies"]) < set(full["dependencies"])
    assert all(light[key] == full[key] for key in ("version", "scripts", "requires-python"))


@pytest.mark.slow
def test_it_extracts_and_predicts_with_no_torch_and_no_snakemake(tmp_path, monkeypatch):
    def run(command, *arguments, fails=False, **options):
        bare = os.environ | {"PYTHONPATH": ""}
        command = [tmp_path / "env/bin" / command, *arguments]
        ended = subprocess.run(command, env=bare, capture_output=True, **options)
        assert ended.returncode == fails, ended.stderr.decode()[-3000:]
        return (ended.stderr if fails else ended.stdout).decode()

    monkeypatch.chdir(tmp_path)
    venv.create("env", symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", "env/bin/python", "install", "--no-compile"]
    pins = ["-c", PROJECT / "envs/requirements.txt"]
    subprocess.run([*pip, "-q", *pins, PROJECT / "envs/light"], check=True)
    installed = {path.name.lower() for path in tmp_path.glob("env/lib/*/site-packages/*")}
    assert "motion" in installed
    assert not {"torch", "snakemake", "sklearn", "workflow"} & installed

    video = write_video(tmp_path / "videos/a.ts", recording("still 2, left 1.2"))
    write_yaml(tmp_path / "small.yaml", SMALL)
    extract = ["extract", "videos", "store", "--recipe", "small.yaml", "--workers", "1"]
    assert "store: 1 clips, 0 skipped" in run("motion", *extract)
    run("python", "-c", "import motion; motion.open_store('store').dataset()[0]['flow']")
    said = run("motion", "export", store_of(tmp_path / "lab", takes()), "out", fails=True)
    assert "this motion names people" in said
    said = run(
        "motion-predict", write_model(tmp_path / "m"), "-", "--events", input=video.read_bytes()
    )
    assert [line.split()[-1] for line in said.splitlines()] == ["idle", "left"]

    network = write_network(tmp_path / "network", ["flow"], backbone=OWN)
    assert "--upgrade" in run("motion-predict", network, video, fails=True)
    predict(["--upgrade", str(network), "--trust", OWN])
    assert run("motion-predict", network, video).count("%") == 3
    for arguments in (
        ["study", "videos", "out"],
        ["init", "out"],
        ["extract", "videos", "other", "--backend", "torch"],
    ):
        assert run("motion", *arguments, fails=True).endswith("the light install leaves out\n")
