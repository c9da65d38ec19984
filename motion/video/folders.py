"""Folders of numbered images or arrays, which are clips too."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from decimal import Decimal
from itertools import pairwise
from pathlib import Path

from motion.core.errors import ClipError, a_few
from motion.core.faults import raise_if_machine_fault
from motion.core.flaws import Flaw
from motion.video.arrays import open_arrays
from motion.video.stacks import frame_size

FRAME_SUFFIXES = frozenset(
    ".bmp .dpx .exr .jp2 .jpeg .jpg .npy .pam .pgm .png .pnm .ppm .tga .tif .tiff .webp".split()
)
_PREVIEW = r"thumb(nail)?s?|thmbnl|previews?|prox(y|ies)|low_?res|poster"
_DAY_FIRST = re.compile(r"(?<!\d)([0-3]\d)[-.](0\d|1[0-2])[-.](20\d\d)(?!\d)")
_MOST_LENSES = 4


def is_frame(name: str) -> bool:
    stem, suffix = os.path.splitext(name)
    return suffix.lower() in FRAME_SUFFIXES and name[0] != "." and bool(_numbers(stem))


def every_frame(folder: Path) -> list[Path]:
    """Return all that could be a frame, of any series."""
    return [folder / name for name in sorted(filter(is_frame, os.listdir(folder)), key=_numbers)]


def without_preview_word(stem: str) -> str:
    """Return `clip` for `clip_proxy`, nothing for `preview`, and any other name as it is."""
    rest, found = re.subn(
        rf"(?i)(?<![a-z])({_PREVIEW})(?![a-z])([\W_]*[\d#]+(x[\d#]+|p))?", "", stem
    )
    return rest.strip("_-. ") if found else stem


def series_of(names: Iterable[str]) -> dict[str, list[str]]:
    """Group numbered files by their names, with # for a number, each in order. Longest first."""
    groups = defaultdict(list)
    for name in filter(is_frame, names):
        stem, suffix = os.path.splitext(name)
        groups[re.sub(r"\d+", "#", stem) + suffix.lower()].append(name)
    found = [each for pattern, group in groups.items() for each in _by_lens(pattern, group)]
    found.sort(key=lambda each: (-len(each[1]), each[0]))
    return {pattern: _in_order(group) for pattern, group in found}


def numbered_frames(folder: Path, key: str | None, flaws: set[Flaw]) -> list[Path]:
    """Return a folder's frames in order. `key` is a part of their names, where several could be."""
    series = series_of(os.listdir(folder))
    series = {k: x for k, x in series.items() if k[-4:] != ".npy" or holds_a_frame(folder / x[0])}
    named = {k: x for k, x in series.items() if key and (key == k or key in x)}
    named = named or {k: x for k, x in series.items() if key and key in k}
    stems = {pattern: os.path.splitext(pattern)[0] for pattern in series}
    full_size = {k: x for k, x in series.items() if without_preview_word(stems[k]) == stems[k]}
    if not (series := _joined(named or full_size or series)):
        return []
    names, *others = series.values()
    if others and 2 * len(others[0]) >= len(names):
        raise ClipError(
            f"the folder holds more than one series of numbered frames: {a_few(series, 8)}. "
            "Put one of these, or a part of it, in the recipe's `key`"
        )
    if sum(map(len, others)) > 1:
        flaws.add(Flaw.OTHER_FRAMES)
    if _has_gaps(names):
        flaws.add(Flaw.MISSING_FRAMES)
    return [folder / name for name in names]


def _joined(series: dict[str, list[str]]) -> dict[str, list[str]]:
    """Series that share one counter are one, as `017_fall` goes on from `016_stand`."""
    taken, counts = dict[str, list[str]](), set[int]()
    for pattern, names in series.items():
        own = {_stem_numbers(name)[0] for name in names}
        if len(own) == len(names) and not own & counts:
            taken[pattern], counts = names, counts | own
    if len(taken) < 2 or len({b - a for a, b in pairwise(sorted(counts))}) > 1:
        return series
    names = sorted((name for each in taken.values() for name in each), key=_numbers)
    rest = {pattern: each for pattern, each in series.items() if pattern not in taken}
    return dict(sorted([(next(iter(taken)), names), *rest.items()], key=lambda x: -len(x[1])))


def _has_gaps(names: list[str]) -> bool:
    """Tell whether a counter that mostly goes up in one step skips some."""
    numbers = [_stem_numbers(name) for name in names]
    counters = [field for field in zip(*numbers, strict=False) if len(set(field)) > 1]
    if len(counters) != 1 or _are_decimals(names):
        return False
    steps = Counter(after - before for before, after in pairwise(counters[0]))
    usual, count = steps.most_common(1)[0]
    return count > steps.total() / 2 and max(steps) >= 2 * usual


def holds_a_frame(path: Path) -> bool:
    """Tell a .npy file of one picture from one of a clip, of events, or of features."""
    try:
        with open_arrays(path) as (array,):
            size = frame_size(array.shape)
    except (ClipError, OSError) as error:
        raise_if_machine_fault(error, path)
        return False
    return size is not None and array.shape[0] in (1, size[0]) and max(size) <= 4 * min(size)


def _by_lens(pattern: str, names: list[str]) -> list[tuple[str, list[str]]]:
    """Split `cam0_001` from `cam1_001`: a number with few values, each with the same frames."""
    numbers = {name: _stem_numbers(name) for name in names}
    for place in range(len(numbers[names[0]]) if "#.#" not in pattern else 0):
        groups = defaultdict(list)
        for name, each in numbers.items():
            groups[each[place]].append(name)
        if not 1 < len(groups) <= _MOST_LENSES:
            continue
        rests = {
            frozenset((*numbers[x][:place], *numbers[x][place + 1 :]) for x in group)
            for group in groups.values()
        }
        if len(rests) == 1 and len(names) > len(groups) * _MOST_LENSES:
            parts = pattern.split("#")
            before, after = "#".join(parts[: place + 1]), "#".join(parts[place + 1 :])
            return [
                (before + re.findall(r"\d+", group[0])[place] + after, group)
                for group in groups.values()
            ]
    return [(pattern, names)]


def _in_order(names: list[str]) -> list[str]:
    if all(map(_DAY_FIRST.search, names)):
        return sorted(names, key=lambda name: _numbers(_DAY_FIRST.sub(r"\3-\2-\1", name)))
    if _are_decimals(names):
        return sorted(names, key=lambda name: [*map(Decimal, re.findall(r"\d+(?:\.\d+)?", name))])
    return sorted(names, key=_numbers)


def _are_decimals(names: list[str]) -> bool:
    """`0.25` comes before `0.5`, but `take1.10` after `take1.9`."""
    fractions = [x for name in names for x in re.findall(r"\d\.(\d+)", os.path.splitext(name)[0])]
    return len(fractions) == len(names) and not any(len(x) > 1 and x[-1] == "0" for x in fractions)


def _stem_numbers(name: str) -> list[int]:
    return _numbers(os.path.splitext(name)[0])


def _numbers(name: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", name)]
