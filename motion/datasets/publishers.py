"""Read the public benchmarks' lists, as their publishers give them."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from motion.core.clips import TEST, TRAIN, UNUSED, VAL
from motion.core.errors import InputError
from motion.core.files import read_json, read_text
from motion.datasets.downloads import lists_advice
from motion.datasets.layouts import LAYOUTS, find_lists, why_not_found
from motion.datasets.names import clip_name
from motion.datasets.repositories import in_repository
from motion.datasets.settings import Lists
from motion.datasets.spreadsheet import read_rows
from motion.datasets.table import Entry, Table, merge

OFFICIAL_SPLITS = (1, 2, 3)

Listed = Iterator[tuple[int, str, str]]  # line, name, label


def read_published(settings: Lists, root: Path) -> Table:
    """Return the clips that a publisher's lists under `root` name. They have no paths yet."""
    paths, notes = _list_paths(settings, root)
    if settings.format == "ucf101":
        return _read_ucf(paths["lists"])
    if settings.format == "hmdb51":
        return _read_hmdb(paths["lists"])
    classes, read = _single_split_reader(settings.format, paths.get("labels"))
    entries = (
        Entry(paths[role], line, clip_name(name), label, 1, role)
        for role in (TRAIN, VAL, TEST)
        if role in paths
        for line, name, label in read(paths[role])
    )
    clips = merge(entries, 1)
    if not clips:
        raise InputError(
            f"no clips are listed. Name the {settings.format} lists in `train` or `test`."
        )
    return Table(clips, classes or sorted({clip.label for clip in clips}), notes)


def _list_paths(settings: Lists, root: Path) -> tuple[dict[str, Path], tuple[str, ...]]:
    """Return the path of each list by its config key, and a note of one that can be spared."""
    kind = settings.format
    named = settings.model_dump(include={"lists", "labels", TRAIN, VAL, TEST}, exclude_none=True)
    paths = {key: in_repository(kind, root / name) for key, name in named.items()}
    for key, path in paths.items():
        if not path.exists():
            raise InputError(f"{path} is missing. Put it there, or say where it is with `{key}`.")
    unnamed = [key for key in LAYOUTS[kind] if key not in named]
    found = find_lists(kind, root, unnamed)
    absent = {key: why_not_found(kind, root, key) for key in unnamed if key not in found}
    # Someone who only tests on Kinetics has no use for its training list.
    if absent and list(absent) not in ([TRAIN], [TEST]):
        keys = " and ".join(f"`{key}`" for key in absent)
        raise InputError(
            f"{'; '.join(absent.values())}. Put the lists there, or say where they are with "
            f"{keys}.{lists_advice(kind, root)}"
        )
    # A list that config gives one part does not also play its usual one.
    found = {key: path for key, path in found.items() if path not in paths.values()}
    return found | paths, tuple(absent.values())


def _single_split_reader(
    kind: str, labels: Path | None
) -> tuple[list[str], Callable[[Path], Listed]]:
    if kind in ("kinetics", "trx"):
        return [], _kinetics_clips if kind == "kinetics" else _trx_clips
    if labels is None:
        raise InputError(f"{kind} lists need their file of class names, in `labels`")
    if kind == "something":
        classes = _something_classes(labels)
        return classes, lambda path: _something_clips(path, classes)
    names = {row["id"]: row["name"] for _, row in read_rows(labels, ["id", "name"])}
    return list(names.values()), lambda path: _tc_clip_clips(path, names)


def _lines(path: Path, pattern: str, form: str) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Yield the groups of each line that is not blank. No line is a comment: names hold `#`."""
    if not path.is_file():
        raise InputError(f"{path} is missing")
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            found = re.fullmatch(pattern, line.strip().replace("\\", "/"))
            if not found:
                raise InputError(f"{path}, line {number}: expected `{form}`, not {line[:80]!r}")
            yield number, found.groups()


def _read_ucf(folder: Path) -> Table:
    """Labels come from the listed folder: file names spell some classes differently."""
    numbered = _lines(folder / "classInd.txt", r"(\d+)\s+(\S+)", "1 Class")
    index = {number: name for _, (number, name) in numbered}
    classes = list(index.values())

    def entries() -> Iterator[Entry]:
        for split in OFFICIAL_SPLITS:
            for role in (TRAIN, TEST):
                path = folder / f"{role}list{split:02}.txt"
                rows = _lines(path, r"(([^/]+)/\S+)(?:\s+(\d+))?", "Class/clip.avi")
                for line, (name, label, number) in rows:
                    if label not in classes or (number and index.get(number) != label):
                        raise InputError(
                            f"{path}, line {line}: its class is not as in classInd.txt"
                        )
                    yield Entry(path, line, clip_name(name), label, split, role)

    return Table(merge(entries(), len(OFFICIAL_SPLITS)), classes)


def _read_hmdb(folder: Path) -> Table:
    lists = folder.glob("[!.]*_test_split[123].txt")
    classes = sorted({path.name.rpartition("_test_split")[0] for path in lists})
    if not classes:
        raise InputError(f"{folder} holds no lists such as walk_test_split1.txt")
    roles = {"0": UNUSED, "1": TRAIN, "2": TEST}

    def entries() -> Iterator[Entry]:
        for label in classes:
            for split in OFFICIAL_SPLITS:
                path = folder / f"{label}_test_split{split}.txt"
                for line, (name, tag) in _lines(path, r"(.+?)\s+([012])", "clip.avi 1"):
                    yield Entry(path, line, f"{label}/{clip_name(name)}", label, split, roles[tag])

    return Table(merge(entries(), len(OFFICIAL_SPLITS)), classes)


def _kinetics_clips(path: Path) -> Listed:
    for line, row in read_rows(path, ["label", "youtube_id", "time_start", "time_end"]):
        times = row["time_start"], row["time_end"]
        if not (row["label"] and row["youtube_id"] and all(time.isdecimal() for time in times)):
            raise InputError(f"{path}, line {line}: expected a label, an id and two whole times")
        yield line, f"{row['youtube_id']}_{int(times[0]):06}_{int(times[1]):06}", row["label"]


def _trx_clips(path: Path) -> Listed:
    for line, (name, label) in _lines(path, r"((.+)/.+)", "class/clip"):
        yield line, name, label


def _tc_clip_clips(path: Path, classes: dict[str, str]) -> Listed:
    for line, (name, number) in _lines(path, r"(.+?)\s+(\d+)", "clip.avi 0"):
        if number not in classes:
            raise InputError(f"{path}, line {line}: the labels have no class {number}")
        yield line, name, classes[number]


def _something_classes(path: Path) -> list[str]:
    numbers = read_json(path)
    try:
        return sorted(numbers, key=lambda name: int(numbers[name]))
    except (TypeError, ValueError):
        raise InputError(f"{path} does not map class names to numbers") from None


def _something_clips(path: Path, classes: list[str]) -> Listed:
    """A clip's class is its template; its `label` has the objects filled in."""
    known = set(classes)
    for number, row in enumerate(read_json(path), 1):
        try:
            name, label = str(row["id"]), re.sub(r"[][]", "", row["template"])
        except (KeyError, TypeError):
            raise InputError(f"{path}: entry {number} needs an `id` and a `template`") from None
        if label not in known:
            raise InputError(
                f"{path}: entry {number} has the class {label!r}, which the labels lack"
            )
        yield number, name, label
