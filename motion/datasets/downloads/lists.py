"""Read the lines of a publisher's lists, and merge them into clips."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from motion.core.clips import UNUSED, Clip
from motion.core.errors import InputError
from motion.core.files import read_text

_QUOTED_CHARACTERS = 80  # of a wrong line


class Entry(NamedTuple):
    """One line of a list: where it stands, and what it says of a clip."""

    file: Path
    line: int
    name: str
    label: str
    split: int  # counted from 1
    side: str  # the clip's part in that split


def read_lines(path: Path, pattern: str, example: str) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Yield the number of each line that is not blank, and the groups that `pattern` finds in it.

    No line is a comment, since names hold `#`. Backslashes are read as slashes.

    Raises:
        InputError: If the file is missing, or if a line does not match. It shows the `example`.
    """
    if not path.is_file():
        raise InputError(f"{path} is missing")
    compiled = re.compile(pattern)
    for number, line in enumerate(read_text(path).split("\n"), 1):
        text = line.strip().replace("\\", "/")
        if not text:
            continue
        found = compiled.fullmatch(text)
        if not found:
            quoted = line[:_QUOTED_CHARACTERS]
            raise InputError(f"{path}, line {number}: expected `{example}`, not {quoted!r}")
        yield number, found.groups()


def merge_entries(entries: Iterable[Entry], n_splits: int) -> list[Clip]:
    """Join the lines of several lists into one clip for each name, in the order of the names.

    Raises:
        InputError: If a clip has two labels, or is on two sides of one split.
    """
    labels: dict[str, str] = {}
    sides: dict[str, list[str]] = {}  # of each clip, in each split
    for file, line, name, label, split, side in entries:
        first_label = labels.setdefault(name, label)
        if first_label != label:
            raise InputError(
                f"{file}, line {line}: {name} is {label!r} here, but also {first_label!r}"
            )
        clip_sides = sides.setdefault(name, [UNUSED] * n_splits)
        first_side = clip_sides[split - 1]
        if first_side not in (UNUSED, side):
            raise InputError(
                f"{file}, line {line}: {name} is in both the {first_side} and {side} lists"
            )
        clip_sides[split - 1] = side
    return [Clip(name, labels[name], tuple(sides[name])) for name in sorted(labels)]
