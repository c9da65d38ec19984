"""Find a public dataset's lists and videos, wherever its download was unpacked."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from motion.core.clips import TEST, TRAIN
from motion.core.errors import InputError
from motion.datasets.footage import is_hidden

# Lists lie at most this deep, as in `kinetics-dataset/k400/annotations/`.
MAX_DEPTH = 3
# Only so many entries of a folder are read, so that Kinetics' `train/` costs the search nothing.
MAX_ENTRIES = 500
HEAD_BYTES = 8192


class Folder(NamedTuple):
    """A folder, and the names in it. They are its first `MAX_ENTRIES` if it has more."""

    path: Path
    names: frozenset[str]


@dataclass(frozen=True)
class ListFile:
    """A publisher's list in one file.

    Attributes:
        usual: Where today's download has it, under the dataset's root.
        own_name: A name that no other dataset's file has.
        plain_names: Its names that anyone's file might have.
        words: What a file of a plain name must have near its start, in lower case.
    """

    usual: str
    own_name: str
    plain_names: tuple[str, ...]
    words: tuple[str, ...]

    def find_in(self, folder: Folder) -> Path | None:
        if (folder.path / self.own_name).is_file():
            return folder.path / self.own_name
        paths = (folder.path / name for name in self.plain_names)
        return next((path for path in paths if path.is_file() and self._has_words(path)), None)

    def _has_words(self, path: Path) -> bool:
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES).lower().replace(b" ", b"_")
        return all(word.encode() in head for word in self.words)


@dataclass(frozen=True)
class ListFolder:
    """A publisher's folder of lists.

    Attributes:
        usual: Its name in the download.
        endings: How the names of its files end. They give it away under any other name.
    """

    usual: str
    endings: tuple[str, ...]

    def find_in(self, folder: Folder) -> Path | None:
        if (folder.path / self.usual).is_dir():
            return folder.path / self.usual
        held = (any(name.endswith(ending) for name in folder.names) for ending in self.endings)
        return folder.path if all(held) else None


_KINETICS_COLUMNS = ("youtube_id", "time_start")
_SOMETHING_KEYS = ('"id"', '"template"')

# Each published format's lists, by the config key that names them. Both papers test on the
# validation lists of Kinetics and Something-Something, so their test lists are not read.
LAYOUTS: dict[str, dict[str, ListFile | ListFolder]] = {
    "ucf101": {"lists": ListFolder("ucfTrainTestlist", ("classInd.txt", "testlist03.txt"))},
    "hmdb51": {"lists": ListFolder("testTrainMulti_7030_splits", ("_test_split3.txt",))},
    "kinetics": {
        TRAIN: ListFile(
            "annotations/train.csv", "kinetics-400_train.csv", ("train.csv",), _KINETICS_COLUMNS
        ),
        TEST: ListFile(
            "annotations/val.csv",
            "kinetics-400_val.csv",
            ("val.csv", "validate.csv"),
            _KINETICS_COLUMNS,
        ),
    },
    "something": {
        TRAIN: ListFile(
            "labels/train.json",
            "something-something-v2-train.json",
            ("train.json",),
            _SOMETHING_KEYS,
        ),
        TEST: ListFile(
            "labels/validation.json",
            "something-something-v2-validation.json",
            ("validation.json",),
            _SOMETHING_KEYS,
        ),
        "labels": ListFile(
            "labels/labels.json",
            "something-something-v2-labels.json",
            ("labels.json",),
            ("something",),
        ),
    },
    "tc_clip": {},
    "trx": {},
}


def survey(root: Path) -> list[list[Folder]]:
    """Return the folders at each depth under `root`, itself first, down to `MAX_DEPTH`.

    A folder below the root with `MAX_ENTRIES` or more holds footage, and the search ends there.
    """
    levels: list[list[Folder]] = []
    paths = [root] if root.is_dir() else []
    for depth in range(MAX_DEPTH + 1):
        folders: list[Folder] = []
        below: list[Path] = []
        for path in filter(_can_list, paths):
            with os.scandir(path) as listing:
                entries = list(islice(listing, MAX_ENTRIES))
            shown = [entry for entry in entries if not is_hidden(entry.name)]
            folders.append(Folder(path, frozenset(entry.name for entry in shown)))
            if depth == 0 or len(entries) < MAX_ENTRIES:
                below += [path / entry.name for entry in shown if entry.is_dir()]
        levels.append(folders)
        # Thousands of folders at one depth are clips, each a folder of frames.
        paths = sorted(below) if len(below) <= MAX_ENTRIES else []
    return levels


def _can_list(path: Path) -> bool:
    return os.access(path, os.R_OK | os.X_OK)


def nearest(levels: list[list[Folder]], find_in: Callable[[Folder], Path | None]) -> list[Path]:
    """Return what `find_in` finds at the first depth of a survey where it finds anything."""
    for folders in levels:
        paths = [path for path in map(find_in, folders) if path]
        if paths:
            return paths
    return []


def find_lists(kind: str, root: Path, keys: Iterable[str]) -> dict[str, Path]:
    """Find a publisher's lists under a dataset's root.

    Args:
        kind: A format in `LAYOUTS`.
        root: The dataset's folder.
        keys: Which of the format's lists to look for.

    Returns:
        The path of each list that is there, by its key. The one nearest to the root counts.

    Raises:
        InputError: If two are equally near.
    """
    wanted = {key: LAYOUTS[kind][key] for key in keys}
    levels = survey(root) if wanted else []
    found = {}
    for key, listing in wanted.items():
        paths = nearest(levels, listing.find_in)
        if len(paths) > 1:
            raise InputError(
                f"{paths[0]} and {paths[1]} could both be the dataset's `{key}`. "
                f"Move one away, or name the right one in `{key}`."
            )
        if paths:
            found[key] = paths[0]
    return found


def why_not_found(kind: str, root: Path, key: str) -> str:
    """Say what is wrong at the usual place of a list that `find_lists` did not find."""
    listing = LAYOUTS[kind][key]
    path = root / listing.usual
    if not isinstance(listing, ListFile):
        return f"{path} is missing"
    if path.is_file():
        return f"{path} is not the publisher's list: its start lacks {' or '.join(listing.words)}"
    return f"{path} or {listing.own_name} is missing"


def download_folder(kind: str, root: Path) -> Path:
    """Return a dataset's root, or else the `k400/` that CVDF's scripts made under it."""
    if kind != "kinetics" or _has_videos_folder(root):
        return root
    folders = nearest(survey(root), _cvdf_folder)
    return folders[0] if len(folders) == 1 else root


def _cvdf_folder(folder: Folder) -> Path | None:
    has_footage = not folder.names.isdisjoint({"train", "val", "videos"})
    return folder.path if has_footage and "annotations" in folder.names else None


def usual_videos(kind: str, root: Path) -> Path:
    """Return the folder to search for a public dataset's videos. Their ids are paths under it."""
    download = download_folder(kind, root)
    return download / "videos" if _has_videos_folder(download) else download


def _has_videos_folder(root: Path) -> bool:
    if not (root / "videos").is_dir():
        return False
    with os.scandir(root / "videos") as listing:
        return any(not is_hidden(entry.name) for entry in listing)
