"""A `data_root` for a dry run of the `paper` preset: made-up lists, and stand-ins for videos."""

import json
import pickle
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from motion.core.files import read_yaml
from motion.datasets.formats.something import SomethingSomething
from motion.datasets.formats.trx import Trx
from motion.datasets.privacy_labels import PRIVACY_ATTRIBUTES
from motion.datasets.settings import Lists
from workflow.config.layers import CONFIG, load_config

SPLITS = (1, 2, 3)
CLIPS_PER_CLASS = 27
N_KINETICS_TEST_CLIPS = 400
MAX_KINETICS_CLIPS_IN_BENCHMARKS = 12_000
N_UNMIRRORED_SSV2_CLASSES = 34
N_SOMETHING_ELSE_BASE_CLASSES = 20
N_TRX_TEST_CLASSES = 10
N_PA_HMDB51_CLIPS = 510


class Video(NamedTuple):
    """A stand-in, whose file holds just its name."""

    label: str
    name: str


class Dataset(NamedTuple):
    """A made-up dataset. Its videos go round its classes, one of each at a time."""

    classes: list[str]
    videos: list[Video]


def write_data_root(root: Path, kinetics_clips: int = 1200) -> None:
    """Write all the datasets, lists and privacy labels that the `paper` preset names.

    Args:
        root: The folder to write them into.
        kinetics_clips: The number of Kinetics' training clips.
    """
    config = load_config({"preset": "paper"})
    ssv2_classes = [label for pair in config.benchmarks["ssv2"].mirror for label in pair]
    ssv2_classes += [f"Action {number}" for number in range(N_UNMIRRORED_SSV2_CLASSES)]
    datasets = {
        "kinetics400": _write_kinetics(root / "kinetics400", kinetics_clips),
        "ucf101": _write_ucf101(root / "ucf101"),
        "hmdb51": _write_hmdb51(root / "hmdb51"),
        "ssv2": _write_ssv2(root / "ssv2", ssv2_classes),
    }
    _write_privacy_labels(root, datasets)
    for name, benchmark in config.benchmarks.items():
        if benchmark.lists:
            folder = root / str(benchmark.lists.root)
            _write_benchmark_lists(folder, name, benchmark.lists, datasets[benchmark.dataset])


def _write_kinetics(folder: Path, n_training_clips: int) -> Dataset:
    classes = _described_classes("kinetics400")
    n_clips = n_training_clips + N_KINETICS_TEST_CLIPS
    videos = _write_videos(folder, classes, [f"{n:011}_000000_000010" for n in range(n_clips)])
    sides = {"val": videos[:N_KINETICS_TEST_CLIPS], "train": videos[N_KINETICS_TEST_CLIPS:]}
    for side, listed in sides.items():
        lines = ["label,youtube_id,time_start,time_end"]
        lines += [f"{label},{name.partition('_')[0]},0,10" for label, name in listed]
        _write_lines(folder / f"kinetics-400_{side}.csv", lines)
    return Dataset(classes, videos[:MAX_KINETICS_CLIPS_IN_BENCHMARKS])


def _write_ucf101(folder: Path) -> Dataset:
    dataset = _write_numbered_videos(folder, _described_classes("ucf101"))
    lists = folder / "ucfTrainTestlist"
    numbered = enumerate(dataset.classes, 1)
    _write_lines(lists / "classInd.txt", [f"{number} {label}" for number, label in numbered])
    for split in SPLITS:
        for side, listed in _split(dataset, split).items():
            lines = [f"{label}/{name}.avi" for label, name in listed]
            _write_lines(lists / f"{side}list0{split}.txt", lines)
    return dataset


def _write_hmdb51(folder: Path) -> Dataset:
    dataset = _write_numbered_videos(folder, _described_classes("hmdb51"))
    tags = {"train": 1, "test": 2}
    for split in SPLITS:
        lines: dict[str, list[str]] = {label: [] for label in dataset.classes}
        for side, listed in _split(dataset, split).items():
            for label, name in listed:
                lines[label].append(f"{name}.avi {tags[side]}")
        for label in dataset.classes:
            path = folder / f"testTrainMulti_7030_splits/{label}_test_split{split}.txt"
            _write_lines(path, lines[label])
    return dataset


def _write_ssv2(folder: Path, classes: list[str]) -> Dataset:
    dataset = _write_numbered_videos(folder, classes)
    sides = _split(dataset)
    _write_something_labels(folder / "something-something-v2-labels.json", classes)
    _write_something_list(folder / "something-something-v2-train.json", sides["train"])
    _write_something_list(folder / "something-something-v2-validation.json", sides["test"])
    return dataset


def _write_privacy_labels(root: Path, datasets: dict[str, Dataset]) -> None:
    rng = np.random.default_rng(0)
    (root / "stprivacy").mkdir()
    for dataset in ("ucf101", "hmdb51"):
        arrays = {
            f"{label}/{name}.mp4": rng.integers(0, 2, (1, len(PRIVACY_ATTRIBUTES)))
            for label, name in datasets[dataset].videos
        }
        path = root / f"stprivacy/{dataset}_privacy_attribute_label.pickle"
        path.write_bytes(pickle.dumps(arrays, protocol=4))

    ranges = {}
    for video in datasets["hmdb51"].videos[:N_PA_HMDB51_CLIPS]:
        ranges[f"{video.name}.avi"] = {
            attribute: [[0, 9, int(rng.integers(3))]] for attribute in PRIVACY_ATTRIBUTES
        }
    _write_lines(root / "pa_hmdb51/all.json", [json.dumps(ranges)])


def _write_benchmark_lists(folder: Path, benchmark: str, lists: Lists, dataset: Dataset) -> None:
    paths = {"train": folder / str(lists.train), "test": folder / str(lists.test)}
    if lists.format_class is Trx:
        _write_trx(paths, dataset)
        return
    sides = _split(dataset)
    if benchmark.endswith("shot"):
        n_shots = int(benchmark.rpartition("_")[2].removesuffix("shot"))
        sides["train"] = sides["train"][: n_shots * len(dataset.classes)]
    labels = folder / str(lists.labels)
    if lists.format_class is SomethingSomething:
        n_base = N_SOMETHING_ELSE_BASE_CLASSES
        classes = dataset.classes[:n_base] if "base" in benchmark else dataset.classes[n_base:]
        _write_something_labels(labels, classes)
        for side, listed in sides.items():
            _write_something_list(
                paths[side], [video for video in listed if video.label in classes]
            )
    else:
        numbers = {label: number for number, label in enumerate(dataset.classes)}
        _write_lines(labels, ["id,name", *(f"{numbers[label]},{label}" for label in numbers)])
        for side, listed in sides.items():
            _write_lines(paths[side], [f"{name}.mp4 {numbers[label]}" for label, name in listed])


def _write_trx(paths: dict[str, Path], dataset: Dataset) -> None:
    """No class is in both lists."""
    tested = dataset.classes[-N_TRX_TEST_CLASSES:]
    lines: dict[str, list[str]] = {"train": [], "test": []}
    for label, name in dataset.videos:
        side = "test" if label in tested else "train"
        lines[side].append(f"{label}/{name}")
    for side, path in paths.items():
        _write_lines(path, lines[side])


def _write_something_labels(path: Path, classes: list[str]) -> None:
    numbers = {label: number for number, label in enumerate(sorted(classes))}
    _write_lines(path, [json.dumps(numbers)])


def _write_something_list(path: Path, videos: list[Video]) -> None:
    entries = [{"id": name, "template": label} for label, name in videos]
    _write_lines(path, [json.dumps(entries)])


def _described_classes(dataset: str) -> list[str]:
    return list(read_yaml(CONFIG / f"descriptions/{dataset}.yaml"))


def _split(dataset: Dataset, split: int = 1) -> dict[str, list[Video]]:
    """Return the videos under `train` and `test`. Every third round of the classes is tested."""
    sides: dict[str, list[Video]] = {"train": [], "test": []}
    for number, video in enumerate(dataset.videos):
        round_number = number // len(dataset.classes)
        is_tested = round_number % len(SPLITS) == split - 1
        sides["test" if is_tested else "train"].append(video)
    return sides


def _write_numbered_videos(folder: Path, classes: list[str]) -> Dataset:
    names = [str(number) for number in range(CLIPS_PER_CLASS * len(classes))]
    return Dataset(classes, _write_videos(folder, classes, names))


def _write_videos(folder: Path, classes: list[str], names: list[str]) -> list[Video]:
    for label in classes:
        (folder / "videos" / label).mkdir(parents=True)
    videos = [Video(classes[number % len(classes)], name) for number, name in enumerate(names)]
    for label, name in videos:
        (folder / "videos" / label / f"{name}.mp4").write_text(name)
    return videos


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines))
