"""`envs/run`, in a project whose torch is an empty package from a folder."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from workflow.jobs.environment import PROJECT

BACKEND = """
import shutil
def build_editable(folder, *_, **__):
    return shutil.copy("lab-1-py3-none-any.whl", folder).rpartition("/")[2]
"""


def write_wheel(folder, name, version):
    """Write a package that prints its version, with the page that an index has for it."""
    folder.mkdir(parents=True, exist_ok=True)
    info = f"{name}-{version}.dist-info"
    file = f"{name}-{version}-py3-none-any.whl"
    with zipfile.ZipFile(folder / file, "w") as wheel:
        wheel.writestr(f"{name}.py", f"print('{version}')")
        wheel.writestr(
            f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}"
        )
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr(f"{info}/RECORD", "")
    (folder / "index.html").write_text(f'<!DOCTYPE html><a href="{file}">{file}</a>')


@pytest.mark.slow
def test_another_torch_build_is_installed_remembered_and_kept_through_a_mistake(tmp_path):
    for name in ("torch", "torchvision"):
        write_wheel(tmp_path / "usual" / name, name, "2")
        write_wheel(tmp_path / "mirror/cpu" / name, name, "2+cpu")
    write_wheel(tmp_path, "lab", "1")
    (tmp_path / "backend.py").write_text(BACKEND)
    (tmp_path / "pyproject.toml").write_text(
        '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]'
    )
    (tmp_path / "envs").mkdir()
    (tmp_path / "envs/requirements.txt").write_text("torch==2\ntorchvision==2\n")
    script = shutil.copy(PROJECT / "envs/run", tmp_path / "envs")
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("PIP_", "MOTIONLAB"))
    }
    environment["PIP_CONFIG_FILE"] = os.devnull
    environment["PIP_INDEX_URL"] = (tmp_path / "usual").as_uri()

    def run(build):
        command = [sys.executable, script, "python", "-c", "import torch, torchvision"]
        env = environment | {"MOTIONLAB_TORCH": build}
        return subprocess.run(command, env=env, capture_output=True, text=True, check=False)

    installed = run((tmp_path / "mirror/cpu").as_uri())
    assert installed.returncode == 0
    assert "Building" in installed.stderr
    assert installed.stdout.split() == ["2+cpu", "2+cpu"]

    mistyped = run("cuda 12")
    assert mistyped.returncode == 1
    assert "Building" not in mistyped.stderr
    assert not mistyped.stdout

    missing = run((tmp_path / "mirror/cu126").as_uri())
    assert missing.returncode == 1
    assert "Building" in missing.stderr
    assert not missing.stdout

    remembered = run("")
    assert remembered.returncode == 0
    assert "Building" not in remembered.stderr
    assert remembered.stdout.split() == ["2+cpu", "2+cpu"]
