"""Write datasets, and read them as the commands and the workflow do."""

import json
from pathlib import Path

import yaml
from hypothesis import strategies as st

from motion.core.clips import Clip, part
from motion.datasets.benchmarks.catalogue import Benchmarks
from motion.datasets.read import read_path
from motion.datasets.settings import DataConfig, Lists
from motion.datasets.table import ClipTable

SHIPPED = Path(__file__).parents[3] / "config/benchmarks.yaml"
# HMDB's clips have such names.
ODD_NAMES = st.text(st.sampled_from("aB1 #&;()[]!+-_."), min_size=1).map(lambda name: f"#{name}x")
PEOPLE = ClipTable.from_clips(
    Clip(f"{label}/{person}", label, ("train",), {"person": person, "age": "3"})
    for label in ("jog", "run", "sit")
    for person in "abcdefghi"
)


def write(root, files):
    """Write each file's text, or its value as JSON, and return the folder."""
    for name, content in files.items():
        text = content if isinstance(content, str) else json.dumps(content)
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())
    return root


def touch(root, *names):
    """Write stand-ins for videos, each with other bytes."""
    return write(root, {name: name for name in names})


def under(folder, files):
    """Return the files moved into a folder."""
    return {f"{folder}/{name}": text for name, text in files.items()}


def loose(files):
    """Return the files taken out of their folders."""
    return {Path(name).name: text for name, text in files.items()}


def count_lines(path):
    return len(set(filter(None, path.read_text().splitlines())))


def read_lists(root, **keys):
    return Lists(**keys).reader(root).read()


def sizes(table, split=1):
    """Return the number of clips on each side of a split."""
    return {side: len(part(table.clips, split, side)) for side in ("train", "val", "test")}


def shipped(data_root, **datasets):
    """Return the benchmarks of the shipped config, with some datasets' keys changed."""
    config = yaml.safe_load(SHIPPED.read_text())
    for name, keys in datasets.items():
        config["datasets"][name] |= keys
    del config["benchmarks"]["ssv2"]  # it mirrors classes that these lists lack
    return Benchmarks(DataConfig(data_root=data_root, **config), 0, data_root / "cache")


def rows(table):
    """Return each clip's label, part in split 1, and the text of its file, by id."""
    return {
        clip.id: (clip.label, clip.splits[0], clip.path and Path(clip.path).read_text())
        for clip in table.clips
    }


def read_both_ways(data_root, name, files):
    """Return the rows that the commands read, which the workflow must read too."""
    found = rows(read_path(write(data_root / name, files)))
    assert rows(shipped(data_root).located(name)) == found
    return found
