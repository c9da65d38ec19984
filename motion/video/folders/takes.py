"""Tell when the series of frames in one folder are several clips, which are called takes.

`take1_#` and `take2_#` are two takes. `left_#` and `right_#` are two views of one. Where the names
could mean either, they are no takes, and reading the folder asks the user to choose.
"""

import re
from collections import defaultdict

from motion.video.folders.counters import LENS_WORDS, MAX_LENSES, TAKE_WORDS, clock_places
from motion.video.folders.names import NUMBER, numbers_in, split_suffix
from motion.video.folders.series import Series

Takes = dict[str, Series]  # each take's series, by the take's name

_WORD = r"(?i)(?<![a-z])(?:{})(?![a-z])"
# These say only that a file is a frame, or that a recording goes on.
_PLAIN_WORD = re.compile(_WORD.format("frames?|img|images?|pic|part|chunk|batch|sec|min|time"))
# These name a view or a channel of a take, or what was made from it.
_VIEW = re.compile(
    _WORD.format(
        rf"(?:{LENS_WORDS})(?:[-_ ]?(?:\d+|[a-z]))?|left|right|[lrxyuv](?!\d)|front|back|rear|side|"
        "top|bottom|rgb|colou?r|gr[ae]y|depth|disparity|ir|nir|infrared|thermal|visible|raw|flow|"
        "masks?|seg|labels?|gt|overlay|calib|calibration|dark|flat|background|bg|copy"
    )
    + r"|\(\d+\)$"
)
# What differs between takes, and not between lenses: `take2`, `s01`, a lone `b`, a date and time.
_TAKE_MARK = re.compile(
    rf"(?i)(?<![a-z])(?:(?:{TAKE_WORDS})[-_ #]*\d+|[spt]\d+|(?<!\d)[a-k](?![a-z\d]))"
    r"|(?<!\d)20\d\d[-_.]?[01]\d[-_.]?[0-3]\d(?:[-_.T ]?\d\d(?:[-_.:]?\d\d){1,2})?(?!\d)"
    r"|(?<!\d)\d\d[-:]\d\d[-:]\d\d(?!\d)"
)
_SEPARATORS = "-_. #"
_MIN_FRAMES = 5  # of a take that has no such mark. Fewer are stray images


def find_takes(series: Series) -> Takes:
    """Return the takes among some `candidate_series`, or none unless they are plainly several."""
    if len(series) < 2:
        return {}
    takes = name_takes(series)
    if len(takes) < 2 or "" in takes:
        return {}
    # What follows the counter names a lens, or what was made from the frame, as in `0001_blur`.
    endings = {_stem(take).rpartition("#")[2] for take in takes.values()}
    if len({_TAKE_MARK.sub("#", ending) for ending in endings}) > 1:
        return {}
    differ_in_marks_alone = len({_TAKE_MARK.sub("#", name) for name in takes}) == 1
    return takes if differ_in_marks_alone or _are_unlike_lenses(takes) else {}


def name_takes(series: Series) -> Takes:
    """Group the series that are views of one take, under what their names say of it.

    A name depends on that take's own files alone. It is empty for a series such as `frame_#`.
    A few stray images are no take.
    """
    by_take: dict[str, Series] = defaultdict(dict)
    for pattern, names in series.items():
        by_take[_tidy(_VIEW.sub("#", _title(names)))][pattern] = names
    takes = {}
    for name, views in by_take.items():
        first, *others = views.values()
        # In a take that has one view, a word such as `left` is a part of its name.
        takes[_tidy(_title(first)) if name and not others else name] = views
    return {name: take for name, take in takes.items() if _is_long_enough(name, take)}


def _title(names: list[str]) -> str:
    """Return the stem of a series' files, with `#` for all that only counts their frames."""
    stem, _ = split_suffix(names[0])
    rows = [numbers_in(name) for name in names]
    fields = list(zip(*rows, strict=False))
    counters = {place for place, field in enumerate(fields) if len(set(field)) > 1}
    counters.update(clock_places(stem, rows))
    counters = counters or {len(fields) - 1}
    numbers = enumerate(NUMBER.findall(stem))
    kept = ("#" if place in counters else number for place, number in numbers)
    return _PLAIN_WORD.sub("#", NUMBER.sub(lambda _: next(kept), stem))


def _tidy(title: str) -> str:
    """Return `take1_b` for `take1_(#)-b_#`."""
    return re.sub(r"[-_. (]*#[-_. #)]*", "_", title).strip(_SEPARATORS)


def _stem(take: Series) -> str:
    return split_suffix(min(take))[0]


def _length(take: Series) -> int:
    return max(map(len, take.values()))


def _is_long_enough(name: str, take: Series) -> bool:
    return _length(take) >= (2 if NUMBER.search(name) and _TAKE_MARK.search(name) else _MIN_FRAMES)


def _are_unlike_lenses(takes: Takes) -> bool:
    """Tell takes such as `anna` and `bob` from unknown lenses, and from one recording's parts."""
    suffixes = {split_suffix(pattern)[1] for take in takes.values() for pattern in take}
    has_bare_numbers = not all(re.search(r"[^\W\d_]", name) for name in takes)  # maybe seconds
    if len(suffixes) > 1 or has_bare_numbers:
        return False
    without_loose_numbers = {re.sub(r"(?<![^\W_])\d+", "", name) for name in takes}
    if len(takes) > MAX_LENSES and len(without_loose_numbers) > 1:
        return True
    lengths = [_length(takes[name]) for name in sorted(takes, key=lambda name: (len(name), name))]
    if len(lengths) > 2 and lengths[-1] < lengths[0]:  # the last part would be the remainder
        lengths.pop()
    return max(lengths) - min(lengths) > max(1, max(lengths) // 50)
