"""Find a public dataset's lists, wherever its download was unpacked."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from motion.video.folders.names import is_hidden

# Lists lie at most this deep, as in `kinetics-dataset/k400/annotations/`.
MAX_DEPTH = 3
# Only so many entries of a folder are read, so that Kinetics' `train/` costs the search nothing.
MAX_ENTRIES = 500
HEAD_BYTES = 8192


class Folder(NamedTuple):
    """A folder, and the names in it. They are its first `MAX_ENTRIES` if it has more."""

    path: Path
    names: frozenset[str]


Survey = list[list[Folder]]  # the folders at each depth


@dataclass(frozen=True)
class ListFile:
    """A publisher's list in one file.

    Attributes:
        default_path: Where today's download has it, under the dataset's root.
        unique_name: A name of it that no other dataset's file has.
        common_names: Its names that anyone's file might have.
        words: What a file with a common name must have near its start, in lower case.
    """

    default_path: str
    unique_name: str
    common_names: tuple[str, ...]
    words: tuple[str, ...]

    def find_in(self, folder: Folder) -> Path | None:
        """Return the list's path, if it lies right in this folder."""
        if (folder.path / self.unique_name).is_file():
            return folder.path / self.unique_name
        for name in self.common_names:
            path = folder.path / name
            if path.is_file() and self._has_words(path):
                return path
        return None

    def explain_absence(self, root: Path) -> str:
        """Say what is wrong at the default path of a list that was not found under `root`."""
        path = root / self.default_path
        if path.is_file():
            return f"{path} is not the publisher's list: its start lacks {' or '.join(self.words)}"
        return f"{path} or {self.unique_name} is missing"

    def _has_words(self, path: Path) -> bool:
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES).lower().replace(b" ", b"_")
        return all(word.encode() in head for word in self.words)


@dataclass(frozen=True)
class ListFolder:
    """A publisher's folder of lists.

    Attributes:
        default_path: Its name in the download.
        endings: How the names of its files end. They give it away under any other name.
    """

    default_path: str
    endings: tuple[str, ...]

    def find_in(self, folder: Folder) -> Path | None:
        """Return the folder of lists, if it is this folder or lies right in it."""
        if (folder.path / self.default_path).is_dir():
            return folder.path / self.default_path
        for ending in self.endings:
            if not any(name.endswith(ending) for name in folder.names):
                return None
        return folder.path

    def explain_absence(self, root: Path) -> str:
        """Say where the folder was expected under `root`."""
        return f"{root / self.default_path} is missing"


def survey(root: Path) -> Survey:
    """Return the folders at each depth under `root`, itself first, down to `MAX_DEPTH`.

    A folder below the root with `MAX_ENTRIES` or more holds footage, and the search ends there.
    """
    levels: Survey = []
    paths = [root] if root.is_dir() else []
    for depth in range(MAX_DEPTH + 1):
        folders: list[Folder] = []
        below: list[Path] = []
        for path in filter(_can_list, paths):
            with os.scandir(path) as listing:
                entries = list(islice(listing, MAX_ENTRIES))
            visible = [entry for entry in entries if not is_hidden(entry.name)]
            folders.append(Folder(path, frozenset(entry.name for entry in visible)))
            if depth == 0 or len(entries) < MAX_ENTRIES:
                below += [path / entry.name for entry in visible if entry.is_dir()]
        levels.append(folders)
        # Thousands of folders at one depth are clips, each a folder of frames.
        paths = sorted(below) if len(below) <= MAX_ENTRIES else []
    return levels


def _can_list(path: Path) -> bool:
    return os.access(path, os.R_OK | os.X_OK)


def find_nearest(levels: Survey, find_in: Callable[[Folder], Path | None]) -> list[Path]:
    """Return all that `find_in` finds at the first depth of a survey where it finds anything."""
    for folders in levels:
        paths = [path for path in map(find_in, folders) if path]
        if paths:
            return paths
    return []
