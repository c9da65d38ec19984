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
# Hours, minutes and seconds apart; those or Unix time in one number, before a further one; or
# minutes and seconds alone.
_CLOCK = re.compile(
    r"(?<!\d)(?=([0-2]?\d(?:([-_.: ])[0-5]\d\2|h[0-5]\dm)[0-5]\d(?!\d)"
    r"|(?!000)(?:\d{6}|\d{10}|\d{12}|\d{14})(?=\D+\d)"
    r"|(?<!\d[-:])[0-5]\d[-:m][0-5]\d(?=\D\d\d?$|s\D\d\d?$)))"
)
_DATE = re.compile(r"\d{6}|\d{4}\D\d\d\D\d\d|\d\d\D\d\d\D\d{4}")
_MIN_FRAMES = 3  # of a series, in the median
_PAIRS = ({0, 1}, {1, 2})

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
    may_be_headed = [place for place in varying if not clock or place != clock.stop]  # `01s040`
    places = _headed_place(stem, rows, may_be_headed) or _lens_place(stem, rows, varying, clock)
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
        times = {tuple(row[first : places.stop]) for row in rows}
        passes_a_minute = {0, 59} <= {time[-1] % 100 for time in times}
        if _ticks(times) and (passes_a_minute or not _may_number_takes(stem, clock, rows, places)):
            return places
    return range(0)


def _may_number_takes(stem: str, clock: re.Match[str], rows: list[list[int]], at: range) -> bool:
    """Tell whether what ticks could as well count takes, as in `01_02_03_0001`."""
    if not re.fullmatch(r"[\d_]{1,8}", clock[1]) or _DATE.search(stem[: clock.start()]):
        return False
    return _is_padded_counter(stem, rows, at.stop)


def _is_padded_counter(stem: str, rows: list[list[int]], place: int) -> bool:
    """Tell whether a number rises by one, and has more digits than a second's frames need."""
    numbers = NUMBER.findall(stem)
    if place >= len(numbers) or len(numbers[place]) < 3:
        return False
    values = {row[place] for row in rows}
    return len(values) < len(rows) and max(values) - min(values) < 2 * len(values)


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
        if place in varying and median(map(len, _group(rows, [place]))) >= _MIN_FRAMES:
            return [place]
    return []


def _lens_place(stem: str, rows: list[list[int]], varying: list[int], clock: range) -> list[int]:
    """Find a number with few values, each of which has the same frames."""
    if re.search(r"\d\.\d", stem):
        return []
    for place in varying:
        lenses = _group(rows, [place])
        if len(lenses) > MAX_LENSES or len(rows) <= len(lenses) * MAX_LENSES:
            continue
        # After a clock come the frames of a second, but two of them may well be a stereo pair.
        if clock and place >= clock.stop and {lens[0][place] for lens in lenses} not in _PAIRS:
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
    min_frames = _MIN_FRAMES if _is_padded_counter(stem, rows, counter) else MAX_LENSES + 1
    if not places or not starts_again or median(map(len, runs)) < min_frames:
        return []
    return [] if _are_last_digits(stem, counter, runs) else places


def _are_last_digits(stem: str, place: int, runs: list[list[int]]) -> bool:
    """Tell whether a number only goes on from the one before it, as milliseconds do.

    Args:
        stem: One of the names.
        place: The number's.
        runs: Its values, for each value of the numbers before it.
    """
    step = median(after - before for run in runs for before, after in pairwise(run))
    n_digits = max(len(NUMBER.findall(stem)[place]), len(str(max(map(max, runs)))))
    leeway = 1 if step == 1 else 2 * step
    runs_full = all(run[-1] + leeway >= 10**n_digits for run in runs[:-1])
    if NUMBER.split(stem)[place] in (".", ","):
        return runs_full or step != 1
    return runs_full and n_digits > 1


def _group(rows: list[list[int]], places: list[int]) -> list[list[Row]]:
    """Return the rows that agree in these places, in the order of their numbers there."""
    groups: dict[tuple[int, ...], list[Row]] = defaultdict(list)
    for row in rows:
        groups[tuple(map(row.__getitem__, places))].append(row)
    return [groups[key] for key in sorted(groups)]


def _place_at(stem: str, index: int) -> int:
    return len(NUMBER.findall(stem[:index]))
