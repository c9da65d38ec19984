"""Use the built wheel, with no checkout."""

import os
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib.metadata import version

import pytest
from packaging.requirements import Requirement

from motion.core.files import write_text
from tests.projects import TINY, rows_of, warm_jobs, write_lab, write_yaml
from workflow.config.layers import merged
from workflow.jobs.environment import PROJECT


@pytest.mark.slow
def test_the_wheel_builds_table_4_and_a_table_of_a_lab_whose_packages_have_our_names(tmp_path):
    def run(*arguments, cwd=tmp_path, **more):
        path = {"PATH": f"{tmp_path / 'env/bin'}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": ""}
        env = os.environ | path | more
        ended = subprocess.run(
            arguments,
            cwd=cwd,
            env=env,
            capture_output=True,
            text=True,
            check=False,
        )
        assert ended.returncode == 0, ended.stderr[-5000:]
        return ended.stdout

    run(sys.executable, "-m", "build", "--wheel", "--outdir", "dist", PROJECT)
    venv.create(tmp_path / "env", symlinks=True)
    python = tmp_path / "env/bin/python"
    (site,) = tmp_path.glob("env/lib/*/site-packages")
    (wheel,) = tmp_path.glob("dist/*.whl")
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wheel)
    # The libraries are borrowed from this environment. Its link to the checkout is not followed.
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert run(python, "-c", "import workflow; print(workflow.__file__)").startswith(str(site))

    small = ["--learner", "descriptors", "--size", "16"]
    write_lab(tmp_path / "footage")
    assert "report: out" in run("motion", "study", "footage/data/lab", "out", *small, **warm_jobs())

    run("motion", "init", "lab")
    folder = tmp_path / "lab"
    own_code = {
        "config.py": "STRIDE = (1, 2, 2)",
        "reports/__init__.py": "",
        "models/__init__.py": "",
        "models/settings.py": "from config import STRIDE",
        "models/network.py": "from models.settings import STRIDE\n"
        + (PROJECT / "tests/own_backbone.py").read_text().replace("(1, 2, 2)", "STRIDE"),
    }
    for name, text in own_code.items():
        write_text(folder / name, text)
    own = {
        "backbone": "models.network:tiny",
        "streams": ["flow"],
        "arguments": {"features": 4},
        "embedding": 8,
    }
    roles = {
        "pretraining": "none",
        "first_domain": "demo_outdoors",
        "second_domain": "demo_indoors",
    }
    write_yaml(folder / "config.yaml", merged(TINY, {"models": {"own": own}, "roles": roles}))
    column = {
        "task": "train",
        "source": "first_domain",
        "target": "demo_indoors",
        "metrics": ["top1"],
    }
    write_yaml(
        folder / "tables/mine.yaml",
        {"title": "Mine", "rows": [{"method": "own"}], "columns": [column]},
    )
    snakemake = [python, "-m", "snakemake", "--cores", "all", "--show-failed-logs"]
    run(*snakemake, "results/mine.csv", cwd=folder)
    run(*snakemake, "results/table4.csv", cwd=folder, **warm_jobs())
    for table in ("results/mine.csv", "results/table4.csv"):
        assert {row["source"] for row in rows_of(folder / table)} == {"measured"}
    markdown = (folder / "results/mine.md").read_text()
    assert "models.network:tiny, flow" in markdown.replace(" (from scratch)", "")
    assert (folder / "slurm/config.yaml").exists()

    (model,) = folder.glob("results/runs/ablation-own-*/model")
    video = next(folder.glob("cache/footage/demo_indoors/*/*.mp4"))
    with pytest.raises(AssertionError, match=r"Pass --trust models\.network:tiny"):
        run("motion-predict", model, video, cwd=folder)
    predicted = run("motion-predict", model, video, "--trust", "models.network:tiny", cwd=folder)
    assert "jumping" in predicted


def test_an_install_without_pins_gets_no_av_that_cannot_open_our_videos():
    needs = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["dependencies"]
    (allowed,) = (need.specifier for need in map(Requirement, needs) if need.name == "av")
    assert version("av") in allowed
    assert "19.0" not in allowed
