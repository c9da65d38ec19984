"""Find the frames in a folder of numbered images or arrays, which is a clip too."""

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
from motion.video.arrays.files import open_arrays
from motion.video.arrays.frames import frame_size

FRAME_SUFFIXES = frozenset(
    ".bmp .dpx .exr .jp2 .jpeg .jpg .npy .pam .pgm .png .pnm .ppm .tga .tif .tiff .webp".split()
)
_PREVIEW_WORDS = r"thumb(nail)?s?|thmbnl|previews?|prox(y|ies)|low_?res|poster"
_PREVIEW = rf"(?i)(?<![a-z])({_PREVIEW_WORDS})(?![a-z])([\W_]*[\d#]+(x[\d#]+|p))?"
_DAY_FIRST_DATE = re.compile(r"(?<!\d)([0-3]\d)[-.](0\d|1[0-2])[-.](20\d\d)(?!\d)")
_MAX_LENSES = 4

# The names of each series' files, in order, under its pattern: `img_#.png` for `img_7.png`.
Series = dict[str, list[str]]


def is_frame_name(name: str) -> bool:
    """Tell whether a file's name could be that of a numbered frame."""
    stem, suffix = os.path.splitext(name)
    return suffix.lower() in FRAME_SUFFIXES and name[0] != "." and bool(_numbers(stem))


def all_frame_files(folder: Path) -> list[Path]:
    """Return all that could be a frame, of any series."""
    names = [name for name in os.listdir(folder) if is_frame_name(name)]
    return [folder / name for name in sorted(names, key=_numbers)]


def without_preview_word(stem: str) -> str:
    """Return `clip` for `clip_proxy`, nothing for `preview`, and any other name as it is."""
    rest, n_removed = re.subn(_PREVIEW, "", stem)
    return rest.strip("_-. ") if n_removed else stem


def group_into_series(names: Iterable[str]) -> Series:
    """Group the names of numbered frames. The longest series comes first."""
    by_pattern = defaultdict(list)
    for name in filter(is_frame_name, names):
        stem, suffix = os.path.splitext(name)
        by_pattern[re.sub(r"\d+", "#", stem) + suffix.lower()].append(name)
    series: Series = {}
    for pattern, group in by_pattern.items():
        series |= _split_by_lens(pattern, group)
    longest_first = sorted(series, key=lambda pattern: (-len(series[pattern]), pattern))
    return {pattern: _sort_frames(series[pattern]) for pattern in longest_first}


def find_frames(folder: Path, key: str | None) -> tuple[list[Path], frozenset[Flaw]]:
    """Return a folder's frames in order, and what is wrong with them.

    Args:
        folder: It may hold other files too.
        key: A pattern, a name or a part of one, which chooses where several series could be it.

    Raises:
        ClipError: Several series could be the clip.
    """
    series = {
        pattern: names
        for pattern, names in group_into_series(os.listdir(folder)).items()
        if not pattern.endswith(".npy") or holds_a_frame(folder / names[0])
    }
    series = _join_series(_choose_series(series, key))
    if not series:
        return [], frozenset()
    names, *others = series.values()
    if others and 2 * len(others[0]) >= len(names):
        raise ClipError(
            f"the folder holds more than one series of numbered frames: {a_few(series, 8)}. "
            "Put one of these, or a part of it, in the recipe's `key`"
        )
    flaws = set()
    if sum(map(len, others)) > 1:
        flaws.add(Flaw.OTHER_FRAMES)
    if _has_gaps(names):
        flaws.add(Flaw.MISSING_FRAMES)
    return [folder / name for name in names], frozenset(flaws)


def holds_a_frame(path: Path) -> bool:
    """Tell a .npy file of one picture from one of a clip, of a camera's events, or of features."""
    try:
        with open_arrays(path) as (array,):
            size = frame_size(array.shape)
    except (ClipError, OSError) as error:
        raise_if_machine_fault(error, path)
        return False
    return size is not None and array.shape[0] in (1, size[0]) and max(size) <= 4 * min(size)


def _choose_series(series: Series, key: str | None) -> Series:
    """Keep those that `key` names, or else those that are no previews, or else all."""
    chosen = []
    if key:
        chosen = [pattern for pattern, names in series.items() if key == pattern or key in names]
    if key and not chosen:
        chosen = [pattern for pattern in series if key in pattern]
    if not chosen:
        chosen = [pattern for pattern in series if not _is_preview(pattern)]
    return {pattern: series[pattern] for pattern in chosen or series}


def _is_preview(pattern: str) -> bool:
    stem = os.path.splitext(pattern)[0]
    return without_preview_word(stem) != stem


def _join_series(series: Series) -> Series:
    """Join the series that share one counter, as `017_fall` goes on from `016_stand`."""
    joinable = []
    counter: set[int] = set()
    for pattern, names in series.items():
        first_numbers = {_stem_numbers(name)[0] for name in names}
        if len(first_numbers) == len(names) and not first_numbers & counter:
            joinable.append(pattern)
            counter |= first_numbers
    steps = {after - before for before, after in pairwise(sorted(counter))}
    if len(joinable) < 2 or len(steps) > 1:
        return series

    joined_names = [name for pattern in joinable for name in series[pattern]]
    joined = {joinable[0]: sorted(joined_names, key=_numbers)}
    joined |= {pattern: names for pattern, names in series.items() if pattern not in joinable}
    return dict(sorted(joined.items(), key=lambda item: -len(item[1])))


def _has_gaps(names: list[str]) -> bool:
    """Tell whether a counter that mostly goes up in one step skips some."""
    numbers = [_stem_numbers(name) for name in names]
    fields = zip(*numbers, strict=False)  # each name's first number, then each one's second, ...
    counters = [field for field in fields if len(set(field)) > 1]
    if len(counters) != 1 or _are_decimals(names):
        return False
    steps = Counter(after - before for before, after in pairwise(counters[0]))
    commonest_step, count = steps.most_common(1)[0]
    return count > steps.total() / 2 and max(steps) >= 2 * commonest_step


def _split_by_lens(pattern: str, names: list[str]) -> Series:
    """Split `cam0_001` from `cam1_001`: a number with few values, each with the same frames."""
    if "#.#" in pattern:
        return {pattern: names}
    numbers = {name: _stem_numbers(name) for name in names}
    for place in range(len(numbers[names[0]])):
        by_lens = defaultdict(list)
        for name in names:
            by_lens[numbers[name][place]].append(name)
        if not 1 < len(by_lens) <= _MAX_LENSES or len(names) <= len(by_lens) * _MAX_LENSES:
            continue
        frame_sets = {
            frozenset((*numbers[name][:place], *numbers[name][place + 1 :]) for name in group)
            for group in by_lens.values()
        }
        if len(frame_sets) == 1:
            return {_fill_number(pattern, place, group[0]): group for group in by_lens.values()}
    return {pattern: names}


def _fill_number(pattern: str, place: int, name: str) -> str:
    """Return a pattern with one of a name's numbers written out: `cam0_#` for `cam#_#`."""
    parts = pattern.split("#")
    number = re.findall(r"\d+", name)[place]
    return "#".join(parts[: place + 1]) + number + "#".join(parts[place + 1 :])


def _sort_frames(names: list[str]) -> list[str]:
    if all(map(_DAY_FIRST_DATE.search, names)):
        return sorted(names, key=lambda name: _numbers(_DAY_FIRST_DATE.sub(r"\3-\2-\1", name)))
    return sorted(names, key=_decimals if _are_decimals(names) else _numbers)


def _are_decimals(names: list[str]) -> bool:
    """Tell whether dots are decimal points: `0.25` comes before `0.5`, but `1.10` after `1.9`."""
    fractions = []
    for name in names:
        fractions += re.findall(r"\d\.(\d+)", os.path.splitext(name)[0])
    has_trailing_zero = any(len(digits) > 1 and digits[-1] == "0" for digits in fractions)
    return len(fractions) == len(names) and not has_trailing_zero


def _decimals(name: str) -> list[Decimal]:
    return [Decimal(number) for number in re.findall(r"\d+(?:\.\d+)?", name)]


def _stem_numbers(name: str) -> list[int]:
    return _numbers(os.path.splitext(name)[0])


def _numbers(name: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", name)]
