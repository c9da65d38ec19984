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


STUDY_INPUT = {
    "recipe": {"flow": {"frames": 4, "size": 32}, "mhi": {"frames": 4, "size": 32}},
    "crop.flow": 32,
    "crop.mhi": 32,
}


def study(**settings):
    studies = {
        "lab": {"dataset": "lab", "group": "Person", "folds": 2, "learners": ["probe"]} | settings
    }
    return merged(LAB, {"studies": studies, "study_input": STUDY_INPUT})


def write_lab(folder, people=4):
    """Write a dataset in which the last person is tested, and its table's layout."""
    rows = ["path,label,split,person,tall"]
    for person in range(people):
        for number, (label, way) in enumerate(WAYS.items()):
            write_video(folder / f"data/lab/{label}{person}.mp4", sliding(seed=person, **way))
            side = "test" if person == people - 1 else "train"
            rows.append(f"{label}{person}.mp4,{label},{side},p{person},{(person + number) % 2}")
    (folder / "data/lab/clips.csv").write_text("\n".join(rows) + "\n")
    write_yaml(folder / "descriptions.yaml", {way: [f"It slides {way}."] for way in WAYS})
    write_yaml(folder / "tables/leak.yaml", LEAK)
    return folder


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
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


@cache
def warm_python():
    """Return a command that stands for `python`. Its server lasts as long as this process."""
    folder, script = tempfile.mkdtemp(), str(PROJECT / "tests/warm.py")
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
    call = command(folder, config, "--show-failed-logs", *arguments)
    more = warm_jobs() if warm and "--dry-run" not in arguments else {}
    return run(*call["args"], cwd=folder, source=call["env"]["PYTHONPATH"], **more)


def planned(config, *tables):
    """Return each rule's jobs, by name, with their specs on disk."""
    plan, jobs = Plan(config), {}
    for name in tables:
        plan.job("table", name)
    for (rule, name), job in plan.graph.jobs.items():
        plan.graph.write_files(job)
        jobs.setdefault(rule, {})[name] = job
    return jobs


def spec_of(job):
    return json.loads(Path(job.spec).read_text())


def listed(source):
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
