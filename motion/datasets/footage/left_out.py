"""Count what a search for footage leaves out, so that one note can name it all."""

import os
from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path

from motion.core.errors import a_few
from motion.video.folders.names import split_suffix

_MAX_NAMED_KINDS = 20


class Kind(StrEnum):
    """Why something is no clip, where its suffix does not say. `{s}` makes the plural."""

    PREVIEW = "preview{s}"
    PREVIEW_FOLDER = "folder{s} of previews"
    IMAGE = "stray image{s}"
    ANNOTATION = "array{s} taken for annotations"
    ARCHIVE = "archive{s} to unpack"
    DAMAGED_ARCHIVE = "damaged archive{s}"
    PACKED_COPY = "archive{s} beside what was unpacked"
    UNREADABLE_FOLDER = "folder{s} that cannot be read"
    BROKEN_LINK = "broken link{s}"
    LOOP = "link{s} to a folder above"
    HIDDEN = "hidden"
    NO_SUFFIX = "with no suffix"
    OUTSIDE_SPLITS = "clip{s} outside the split folders"


class LeftOut:
    """The files and folders under a folder that are no clips, by their kinds."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, str] = {}

    def add(self, folder: str | Path, names: Iterable[str], kind: Kind | None = None) -> None:
        """Count some of a folder's entries as one kind, or else each by its suffix."""
        for name in names:
            label = kind or split_suffix(name)[1] or Kind.NO_SUFFIX
            self._counts[label] += 1
            if label not in self._examples:
                self._examples[label] = os.path.relpath(os.path.join(folder, name), self._root)

    def notes(self) -> list[str]:
        """Return a note with the count and one example of each kind, if anything was left out."""
        # Suffixes come last, since there may be more of them than a note can name.
        kinds = sorted(self._counts, key=lambda kind: (kind[0] == ".", -self._counts[kind], kind))
        if not kinds:
            return []
        parts = a_few(map(self._describe, kinds), _MAX_NAMED_KINDS)
        return [f"{self._counts.total():,} file(s) or folder(s) were left out: {printable(parts)}"]

    def _describe(self, kind: str) -> str:
        count = self._counts[kind]
        if count == 1:
            return f"1 {kind.replace('{s}', '')} ({self._examples[kind]})"
        return f"{count:,} {kind.replace('{s}', 's')} (such as {self._examples[kind]})"


def printable(name: str) -> str:
    """Spell out the bytes of a file name that are not UTF-8, so that it can be an id."""
    return os.fsencode(name).decode(errors="backslashreplace")
