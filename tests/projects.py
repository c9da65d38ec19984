"""Make small projects, and run Snakemake on them."""

import csv
import os
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import yaml

from tests.footage import sliding, write_video
from workflow.code import PROJECT
from workflow.configuration import merged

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


def snakemake(folder, config, *arguments):
    ended = subprocess.run(**command(folder, config, "--show-failed-logs", *arguments), check=False)
    assert ended.returncode == 0, ended.stdout[-6000:]
    return ended.stdout


def jobs_in(output):
    """Count the jobs that Snakemake listed, by their rule and their name up to its first digest."""
    found = re.findall(
        r"^ *(?:local)?rule (\w+):$.*?^ +wildcards: [^\n]*?name=([^\s,]+)", output, re.M | re.S
    )
    return Counter(f"{rule} {re.split('-[0-9a-f]{12}', name)[0]}" for rule, name in found)


def rows_of(path: Path):
    with path.open() as file:
        return list(csv.DictReader(file))
