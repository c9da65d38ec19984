"""Put the names of one series of frames in the order in which those were taken."""

import calendar
import re
import statistics
from collections import Counter
from decimal import Decimal
from itertools import pairwise

from motion.video.folders.names import numbers_in, split_suffix

_DAY_FIRST_DATE = re.compile(r"(?<!\d)([0-3]\d)[-.](0\d|1[0-2])[-.](20\d\d)(?!\d)")
_AFTER_MIDNIGHT = re.compile(r"(?<!\d)00[-_.:h]?00[-_.:m]?[0-5]\d(?!\d)")
_BEFORE_MIDNIGHT = re.compile(r"(?<!\d)23[-_.:h]?59[-_.:m]?[0-5]\d(?!\d)")
_UNIX_TIME = re.compile(r"(?<![\d.])(1[2-9]\d{8})(?:\d{3}){0,3}(?!\d)")
_DATE_AND_CLOCK = re.compile(
    r"(?<!\d)(20\d\d)\D?(0[1-9]|1[0-2])\D?([0-3]\d)\D?([0-2]\d)\D?([0-5]\d)\D?([0-5]\d)"
)
_MIN_LEAP_STEPS = 10  # usual ones
# A counter starts again where its digits run out, or its bits.
_COUNTER_RANGES = sorted([*(10**digits for digits in range(2, 10)), 2**8, 2**12, 2**16, 2**32])
_MAX_LOST_AT_WRAP = 3  # frames
# A smaller gap than this share of a counter's range is taken for missing frames, and is reported.
_MIN_UNUSED_SHARE = 0.25


def sort_frames(names: list[str]) -> list[str]:
    """Return names by their dates and numbers. `IMG_0001` may follow `IMG_9999`."""
    if all(map(_DAY_FIRST_DATE.search, names)):
        return sorted(names, key=lambda name: numbers_in(_DAY_FIRST_DATE.sub(r"\3-\2-\1", name)))
    are_decimals = _are_decimals(names)
    ordered = sorted(names, key=_decimals if are_decimals else numbers_in)
    start = _start_before_midnight(ordered) or (0 if are_decimals else _start_before_wrap(ordered))
    return ordered[start:] + ordered[:start]


def find_repeat(names: list[str]) -> tuple[str, str] | None:
    """Return two sorted names that have one number, as `f_7` and `f_007` do, if there are any."""
    numbers = _decimals if _are_decimals(names) else numbers_in
    for before, after in pairwise(names):
        if len(before) != len(after) and numbers(before) == numbers(after):
            return before, after
    return None


def find_leap(names: list[str]) -> tuple[str, float]:
    """Return where the times in sorted names leap furthest, and by how many seconds.

    That is 0 if the names hold no times, or if the step is a usual one, as in a time lapse.
    """
    times = []
    for name in names:
        time = _time_in(name)
        if time is None:
            return "", 0.0
        times.append(time)
    steps = [after - before for before, after in pairwise(times)]
    if len(steps) < 2 or max(steps) <= _MIN_LEAP_STEPS * statistics.median_low(steps):
        return "", 0.0
    return names[steps.index(max(steps)) + 1], max(steps)


def _time_in(name: str) -> float | None:
    """Return the whole seconds of a Unix time, or of a date and a clock, in a name."""
    unix = _UNIX_TIME.search(name)
    if unix:
        return float(unix[1])
    stamp = _DATE_AND_CLOCK.search(name)
    if not stamp:
        return None
    year, month, day, hours, minutes, seconds = map(int, stamp.groups())
    return calendar.timegm((year, month, day, hours, minutes, seconds))


def has_gaps(names: list[str]) -> bool:
    """Tell whether a counter that mostly goes up in one step skips some. The names are sorted."""
    fields = zip(*map(numbers_in, names), strict=False)  # all first numbers, all second ones, ...
    counters = [field for field in fields if len(set(field)) > 1]
    if len(counters) != 1 or _are_decimals(names):
        return False
    steps = Counter(after - before for before, after in pairwise(counters[0]))
    commonest_step, count = steps.most_common(1)[0]
    return count > steps.total() / 2 and max(steps) >= 2 * commonest_step


def _start_before_wrap(names: list[str]) -> int:
    """Return the index of the first frame, which is 0 unless the counter ran full and wrapped.

    Such a counter has values at both ends of its range, and one wide gap between them.
    """
    ends = list(zip(numbers_in(names[0]), numbers_in(names[-1]), strict=False))
    place = next((place for place, (low, high) in enumerate(ends) if low != high), None)
    if place is None or len(names) < 3:
        return 0
    lowest, highest = ends[place]
    size = next((size for size in _COUNTER_RANGES if size > highest), None)
    if size is None or highest - lowest < size * 0.9:
        return 0

    steps = [after - before for before, after in pairwise(numbers_in(n)[place] for n in names)]
    *usual_steps, widest = sorted(steps)
    usual_step = usual_steps[len(usual_steps) // 2]
    step_over_end = size - highest + lowest - 1  # cameras leave out the 0
    meets_at_ends = step_over_end <= usual_step * (_MAX_LOST_AT_WRAP + 1)
    has_one_gap = widest > max(size * _MIN_UNUSED_SHARE, 4 * usual_steps[-1])
    return steps.index(widest) + 1 if meets_at_ends and has_one_gap else 0


def _start_before_midnight(names: list[str]) -> int:
    """Return the index of the first frame, if the names are times of day that pass midnight."""
    pairs = enumerate(zip(names[0], names[-1], strict=False))
    at = next((index for index, (first, last) in pairs if first != last), 0)
    if not (_AFTER_MIDNIGHT.match(names[0], at) and _BEFORE_MIDNIGHT.match(names[-1], at)):
        return 0
    hours = [int(name[at : at + 2]) if name[at : at + 2].isdecimal() else 0 for name in names]
    steps = [after - before for before, after in pairwise(hours)]
    return steps.index(max(steps)) + 1 if max(steps) > 1 else 0


def _are_decimals(names: list[str]) -> bool:
    """Tell whether dots are decimal points: `0.25` comes before `0.5`, but `1.10` after `1.9`."""
    fractions = []
    for name in names:
        if name.count(".") > 1:
            fractions += re.findall(r"\d\.(\d+)", split_suffix(name)[0])
    has_trailing_zero = any(len(digits) > 1 and digits[-1] == "0" for digits in fractions)
    return len(fractions) == len(names) and not has_trailing_zero


def _decimals(name: str) -> list[Decimal]:
    return [Decimal(number) for number in re.findall(r"\d+(?:\.\d+)?", name)]
