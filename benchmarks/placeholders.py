"""A `data_root` for a dry run of the `paper` preset: made-up lists, and stand-ins for videos."""

import json
import pickle
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from motion.core.files import read_yaml
from motion.datasets.annotations import ATTRIBUTES
from workflow.config.layers import CONFIG, load_config

Clips = list[tuple[str, str]]  # class and name


def _write(path: Path, lines: Iterable[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines))


def _videos(folder: Path, classes: list[str], count: int, form: str) -> Clips:
    clips = [(classes[n % len(classes)], form.format(n)) for n in range(count)]
    for label in classes:
        (folder / "videos" / label).mkdir(parents=True)
    for label, name in clips:
        (folder / "videos" / label / f"{name}.mp4").write_text(name)
    return clips


def _split(clips: Clips, fold: int = 0) -> tuple[Clips, Clips]:
    """Every third round of the classes is tested."""
    classes = len({label for label, _ in clips})
    rounds = [(n // classes % 3 == fold, clip) for n, clip in enumerate(clips)]
    return [c for tested, c in rounds if not tested], [c for tested, c in rounds if tested]


def _something(folder: Path, labels: str, lists: dict[str, Clips]) -> None:
    classes = sorted({label for clips in lists.values() for label, _ in clips})
    _write(folder / labels, [json.dumps({name: n for n, name in enumerate(classes)})])
    for file, clips in lists.items():
        _write(
            folder / file, [json.dumps([{"id": name, "template": label} for label, name in clips])]
        )


def write_data_root(root: Path, kinetics_clips: int = 1200) -> None:
    config = load_config({"preset": "paper"})
    classes = {
        n: list(read_yaml(CONFIG / f"descriptions/{n}.yaml"))
        for n in ("kinetics400", "ucf101", "hmdb51")
    }
    classes["ssv2"] = [
        *sum(config.benchmarks["ssv2"].mirror, ()),
        *(f"Action {n}" for n in range(34)),
    ]
    clips = {
        n: _videos(root / n, classes[n], 27 * len(classes[n]), "{}")
        for n in ("ucf101", "hmdb51", "ssv2")
    }
    kinetics = _videos(
        root / "kinetics400", classes["kinetics400"], kinetics_clips + 400, "{:011}_000000_000010"
    )
    clips["kinetics400"] = kinetics[:12_000]
    for part, listed in (("train", kinetics[400:]), ("val", kinetics[:400])):
        rows = (f"{label},{name[:11]},0,10" for label, name in listed)
        _write(
            root / f"kinetics400/kinetics-400_{part}.csv",
            ["label,youtube_id,time_start,time_end", *rows],
        )
    _official_lists(root, classes, clips)
    for name, benchmark in config.benchmarks.items():
        if not (lists := benchmark.lists):
            continue
        folder = root / str(lists.root)
        own = clips[benchmark.dataset]
        names = classes[benchmark.dataset]
        train, test = _split(own)
        if lists.format == "trx":
            train, test = (
                [c for c in own if (c[0] in names[-10:]) == novel] for novel in (False, True)
            )
        elif "shot" in name:
            train = train[: len(names) * int(name.rpartition("_")[2].removesuffix("shot"))]
        files = {str(lists.train): train, str(lists.test): test}
        if lists.format == "something":
            kept = set(names[:20] if "base" in name else names[20:])
            _something(
                folder,
                str(lists.labels),
                {f: [c for c in x if c[0] in kept] for f, x in files.items()},
            )
            continue
        if lists.labels:
            _write(folder / lists.labels, ["id,name", *(f"{n},{x}" for n, x in enumerate(names))])
        for file, listed in files.items():
            _write(
                folder / file,
                (f"{c}.mp4 {names.index(x)}" if lists.labels else f"{x}/{c}" for x, c in listed),
            )


def _official_lists(root: Path, classes: dict[str, list[str]], clips: dict[str, Clips]) -> None:
    lists, rng = root / "ucf101/ucfTrainTestlist", np.random.default_rng(0)
    _write(lists / "classInd.txt", (f"{n} {name}" for n, name in enumerate(classes["ucf101"], 1)))
    for split in (1, 2, 3):
        for part, listed in zip(("train", "test"), _split(clips["ucf101"], split - 1), strict=True):
            _write(
                lists / f"{part}list0{split}.txt", (f"{label}/{name}.avi" for label, name in listed)
            )
        tagged = [
            (*c, tag) for tag, x in enumerate(_split(clips["hmdb51"], split - 1), 1) for c in x
        ]
        for label in classes["hmdb51"]:
            path = root / f"hmdb51/testTrainMulti_7030_splits/{label}_test_split{split}.txt"
            _write(path, (f"{name}.avi {tag}" for own, name, tag in tagged if own == label))
    (root / "stprivacy").mkdir()
    for dataset in ("ucf101", "hmdb51"):
        values = {
            f"{label}/{name}.mp4": rng.integers(0, 2, (1, 5)) for label, name in clips[dataset]
        }
        (root / f"stprivacy/{dataset}_privacy_attribute_label.pickle").write_bytes(
            pickle.dumps(values, 4)
        )
    ranges = {
        f"{c}.avi": {a: [[0, 9, int(rng.integers(3))]] for a in ATTRIBUTES}
        for _, c in clips["hmdb51"][:510]
    }
    _write(root / "pa_hmdb51/all.json", [json.dumps(ranges)])
    train, test = _split(clips["ssv2"])
    prefix = "something-something-v2"
    _something(
        root / "ssv2",
        f"{prefix}-labels.json",
        {f"{prefix}-train.json": train, f"{prefix}-validation.json": test},
    )
