"""Make small projects, and run Snakemake on them."""

import atexit
import csv
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

import yaml

from tests.footage import sliding, write_video
from workflow.config.layers import merged
from workflow.jobs.environment import PROJECT
from workflow.rules.plan import Plan

TINY = yaml.safe_load((PROJECT / "tests/workflow/tiny.yaml").read_text())
WAYS = {"left": {"dx": -2}, "right": {"dx": 2}, "down": {"dx": 0, "dy": 2}}
# A lab's own dataset, as the pretraining set and the attacked one.
LAB = merged(
    TINY,
    {
        "datasets": {"lab": {"format": "table"}},
        "roles": {"pretraining": "lab"},
        "text": {"descriptions": {"lab": "descriptions.yaml"}},
    },
)
LEAK = {
    "title": "Leak",
    "rows": [{"method": method} for method in ("majority", "i3d_flow", "i3d_flow_mhi")],
    "columns": [{"task": "attack", "target": "lab", "metrics": ["macro_f1", "cmap"]}],
}


SMALL_STUDY_RECIPE = {"flow": {"frames": 4, "size": 32}, "mhi": {"frames": 4, "size": 32}}


def study(**settings):
    """Return the config of a small study of `lab`, with some of the study's keys changed."""
    defaults = {"dataset": "lab", "group": "Person", "folds": 2, "learners": ["probe"]}
    studies = {"lab": defaults | settings}
    return merged(LAB, {"studies": studies, "study_input": {"recipe": SMALL_STUDY_RECIPE}})


def write_lab(folder, people=4):
    """Write the dataset `lab`, in which the last person is tested, and the table `leak`."""
    videos = folder / "data/lab"
    videos.mkdir(parents=True, exist_ok=True)
    rows = ["path,label,split,person,tall"]
    for person in range(people):
        side = "test" if person == people - 1 else "train"
        for number, label in enumerate(WAYS):
            name = f"{label}{person}.mp4"
            (videos / name).write_bytes(_encoded_video(label, person))
            tall = (person + number) % 2
            rows.append(f"{name},{label},{side},p{person},{tall}")
    (videos / "clips.csv").write_text("\n".join(rows) + "\n")
    write_yaml(folder / "descriptions.yaml", {way: [f"It slides {way}."] for way in WAYS})
    write_yaml(folder / "tables/leak.yaml", LEAK)
    return folder


@cache
def _encoded_video(label, person):
    """Each person is a texture, and each class a way in which it slides."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "clip.mp4")
        write_video(path, sliding(seed=person, **WAYS[label]))
        return path.read_bytes()


def write_yaml(path, values):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(yaml.safe_dump(values, sort_keys=False))


def checkout(folder):
    """Copy the project's code, so that a test can edit it."""
    for name in ("motion", "models", "reports", "workflow", "config", "envs"):
        shutil.copytree(PROJECT / name, folder / name)
    for name in ("Snakefile", "pyproject.toml", "slurm"):
        shutil.copy(PROJECT / name, folder, follow_symlinks=False)
    return folder


def edit(path, old, new):
    """Replace the first `old` in a file, which must have one."""
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


@cache
def warm_python():
    """Return a command that stands for `python`. Its server lasts as long as this process."""
    folder = tempfile.mkdtemp()
    script = str(PROJECT / "tests/warm.py")
    server = subprocess.Popen(
        [sys.executable, "-P", script, f"{folder}/socket"],
        env=os.environ | {"OMP_NUM_THREADS": "1", "PYTHONPATH": ""},
        stdout=subprocess.PIPE,
    )
    atexit.register(shutil.rmtree, folder)
    atexit.register(server.kill)
    assert server.stdout.readline() == b"ready\n"
    return [sys.executable, "-I", "-S", script, f"{folder}/socket"]


def warm_jobs():
    """Return the environment in which Snakemake's jobs start warm."""
    return {"BASH_FUNC_python%%": f'() {{ {shlex.join(warm_python())} "$@"; }}'}


def run(*arguments, cwd, source=PROJECT, **environment):
    """Run a command with the packages in `source`, and return all that it prints."""
    ended = subprocess.run(
        list(map(str, arguments)),
        cwd=cwd,
        env=os.environ | {"PYTHONPATH": str(source)} | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    assert ended.returncode == 0, ended.stdout[-6000:]
    return ended.stdout


def command(folder, config, *arguments):
    """Return the arguments of `subprocess.Popen` that run Snakemake in a folder."""
    write_yaml(folder / "test.yaml", config)
    source = folder if (folder / "workflow").exists() else PROJECT
    start = ["snakemake", "-s", source / "Snakefile", "--configfile", "test.yaml"]
    cores = [] if "--profile" in arguments else ["--cores", "2"]
    return {
        "args": [*start, *cores, "--nocolor", *arguments],
        "cwd": folder,
        "env": os.environ | {"PYTHONPATH": str(source)},
        "stdout": subprocess.PIPE,
        "stderr": subprocess.STDOUT,
        "text": True,
    }


def snakemake(folder, config, *arguments, warm=True):
    """Run Snakemake in a folder, and return all that it prints. It must succeed."""
    call = command(folder, config, "--show-failed-logs", *arguments)
    environment = warm_jobs() if warm and "--dry-run" not in arguments else {}
    return run(*call["args"], cwd=folder, source=call["env"]["PYTHONPATH"], **environment)


def planned(config, *tables):
    """Return each rule's jobs, by name, with their specs on disk."""
    plan = Plan(config)
    for name in tables:
        plan.job("table", name)
    jobs = {}
    for (rule, name), job in plan.graph.jobs.items():
        plan.graph.write_files(job)
        jobs.setdefault(rule, {})[name] = job
    return jobs


def spec_of(job):
    return json.loads(Path(job.spec).read_text())


def listed(source):
    """Return the clips of a spec's listing: id, fingerprint, and any label and attributes."""
    return json.loads(Path(source["listing"]).read_text())


def jobs_in(output):
    """Count the jobs that Snakemake listed, by their rule and their name up to its first digest."""
    found = re.findall(
        r"^ *(?:local)?rule (\w+):$.*?^ +wildcards: [^\n]*?name=([^\s,]+)", output, re.M | re.S
    )
    return Counter(f"{rule} {re.split('-[0-9a-f]{12}', name)[0]}" for rule, name in found)


def rows_of(path: Path):
    with path.open() as file:
        return list(csv.DictReader(file))
