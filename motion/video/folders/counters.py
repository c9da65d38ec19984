"""Tell the numbers that count frames or tell the time from those that name a take or a lens.

In `take2_0017`, the first number names a series and the second counts its frames. In `12-00-01_2`,
all four tell the time.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from motion.video.folders.names import NUMBER, numbers_in, split_suffix

TAKE_WORDS = (
    "take|trial|clip|seq|sequence|video|vid|movie|rec|recording|run|rep|repetition|shot|scene|"
    "session|episode|ep|sample|subject|subj|sub|person|participant|actor|action"
)
LENS_WORDS = "cam|camera|lens|view|sensor|ch|channel"
MAX_LENSES = 4  # where no word says that they are lenses

# A word that says what the next number names, as it stands in the text from there on.
_HEADING = re.compile(
    rf"(?i)(?<![a-z])(?:(?:{TAKE_WORDS}|{LENS_WORDS})(?:[-_ #]+(?!\d+\.\d))?|[spt](?=0\d+[^\d.]))"
    r"(?=\d{1,5}(?!\d))"
)
# Hours, minutes and seconds, apart or in one number; Unix time; or minutes and seconds alone.
_CLOCK = re.compile(
    r"(?<!\d)(?=([0-2]?\d[-_.:h ][0-5]\d[-_.:m ][0-5]\d(?!\d)"
    r"|(?!000)(?:\d{6}|\d{10}|\d{12}|\d{14})(?!\d)"
    r"|[0-5]\d[-:m][0-5]\d(?=s?\D?\d\d?$)))"
)
_MIN_HEADED_FRAMES = 3

Row = Sequence[int]  # the numbers of one name


def naming_places(names: list[str]) -> list[int]:
    """Return the places of numbers that tell series apart, among names of one pattern.

    Each of those series may hold further ones. With no such place, the names are one series.
    """
    stem, _ = split_suffix(min(names))
    if len(NUMBER.findall(stem)) < 2:
        return []
    rows = [numbers_in(name) for name in names]
    varying = [place for place, field in enumerate(zip(*rows, strict=True)) if len(set(field)) > 1]
    if len(varying) < 2:
        return []

    clock = clock_places(stem, rows)
    varying = [place for place in varying if place not in clock]
    places = _headed_place(stem, rows, varying) or _lens_place(stem, rows, varying, clock)
    if places or clock:
        return places
    return _places_before_restart(stem, rows, varying)


def clock_places(stem: str, rows: list[list[int]]) -> range:
    """Return the places of a clock that ticks from frame to frame, or none.

    Args:
        stem: One of the names, without its suffix.
        rows: The numbers of all of them.
    """
    for clock in _CLOCK.finditer(stem):
        first = _place_at(stem, clock.start())
        places = range(first, first + len(NUMBER.findall(clock[1])))
        if _ticks({tuple(row[first : places.stop]) for row in rows}):
            return places
    return range(0)


def _ticks(times: set[tuple[int, ...]]) -> bool:
    """Tell a clock from the times at which takes began, and from `01_02_03` as three numbers."""
    n_ticks = 0
    n_early_carries = 0
    n_carries = 0
    midnight = [min(times)] if len(times) > 1 and not any(min(times)) else []
    for before, after in pairwise(sorted(times) + midnight):
        second = before[-1] % 100
        next_second = after[-1] % 100
        is_carry = (second, next_second) == (59, 0)
        n_carries += is_carry
        n_ticks += is_carry or (before[:-1] == after[:-1] and after[-1] == before[-1] + 1)
        n_early_carries += before[:-1] != after[:-1] and next_second <= 1 and not is_carry
    return 2 * n_ticks >= len(times) and n_early_carries <= n_carries


def _headed_place(stem: str, rows: list[list[int]], varying: list[int]) -> list[int]:
    """Find the number that a word such as `take` or `cam` heads. In `clip_0017` it is a counter."""
    for heading in _HEADING.finditer(stem):
        place = _place_at(stem, heading.end())
        if place in varying and median(map(len, _group(rows, [place]))) >= _MIN_HEADED_FRAMES:
            return [place]
    return []


def _lens_place(stem: str, rows: list[list[int]], varying: list[int], clock: range) -> list[int]:
    """Find a number with few values, each of which has the same frames."""
    if re.search(r"\d\.\d", stem):
        return []
    for place in varying:
        # After a clock, three values are the frames of a second. Two may well be a stereo pair.
        max_lenses = 2 if clock and place >= clock.stop else MAX_LENSES
        lenses = _group(rows, [place])
        if len(lenses) > max_lenses or len(rows) <= len(lenses) * MAX_LENSES:
            continue
        frames = {frozenset((*row[:place], *row[place + 1 :]) for row in lens) for lens in lenses}
        if len(frames) == 1:
            return [place]
    return []


def _places_before_restart(stem: str, rows: list[list[int]], varying: list[int]) -> list[int]:
    """Find the numbers at whose change the counter of frames starts again."""
    for n_places in range(1, len(varying) + 1):
        if len(_group(rows, varying[:n_places])) == len(rows):
            break
    *places, counter = varying[:n_places]
    runs = [sorted(row[counter] for row in group) for group in _group(rows, places)]
    starts_again = len({row[counter] for row in rows}) < len(rows)
    if not places or not starts_again or median(map(len, runs)) <= MAX_LENSES:
        return []
    follows_a_point = NUMBER.split(stem)[counter] in (".", ",")
    return [] if _are_last_digits(runs, follows_a_point) else places


def _are_last_digits(runs: list[list[int]], follows_a_point: bool) -> bool:
    """Tell whether a number only goes on from the one before it, as milliseconds do."""
    step = median(after - before for run in runs for before, after in pairwise(run))
    size = 10 ** len(str(max(map(max, runs))))
    runs_full = all(run[-1] + 2 * step >= size for run in runs[:-1])
    if follows_a_point:
        return runs_full or step != 1
    return runs_full and size > 10


def _group(rows: list[list[int]], places: list[int]) -> list[list[Row]]:
    """Return the rows that agree in these places, in the order of their numbers there."""
    groups: dict[tuple[int, ...], list[Row]] = defaultdict(list)
    for row in rows:
        groups[tuple(map(row.__getitem__, places))].append(row)
    return [groups[key] for key in sorted(groups)]


def _place_at(stem: str, index: int) -> int:
    return len(NUMBER.findall(stem[:index]))
