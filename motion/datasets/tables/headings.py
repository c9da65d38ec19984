"""Understand a heading that may be a time's: its role in cutting a clip, and its unit."""

import re
from typing import NamedTuple

from motion.datasets.tables.times import UNITS

# The words by which a heading may say that its column has a role.
ROLE_WORDS = {
    "start": "start started begin onset from in t0 t1 tmin first offset time timestamp".split(),
    "end": "end ended stop finish offset to until out t1 t2 tmax last".split(),
    "length": "duration length dur num n".split(),
}
# These say "start" only beside a length, and are otherwise one more word for time.
WORDS_FOR_TIME = ("time", "times", "timestamp", "timecode", "tc", "t", "offset")
# These say nothing unless the heading has a unit, as `first_frame` and `num_frames` do.
_WORDS_THAT_NEED_A_UNIT = ("first", "last", "num", "n")
_FILLER_WORDS = (
    "at in point segment temporal clip action activity event annotation video source".split()
)
# Only these count in a heading that has a word which we do not know, such as `fall_start_time`.
_CLEAREST_WORDS = ("start", "begin", "end", "stop")


class Meaning(NamedTuple):
    """One way to understand a heading."""

    heading: str
    role: str  # a key of `ROLE_WORDS`
    word: str  # the one that gives it that role
    unit: str | None
    is_sure: bool  # whether the heading has no other word, or names a time outright


def find_meanings(heading: str) -> list[Meaning]:
    """Return each role that a word of a heading could give its column."""
    words = words_of(heading)
    unit = unit_of(heading)
    other_words = set(words).difference(UNITS, WORDS_FOR_TIME, _FILLER_WORDS)
    meanings = []
    for role, role_words in ROLE_WORDS.items():
        for word in words:
            if word not in role_words:
                continue
            has_unknown_words = bool(other_words - {word})
            if word in _WORDS_THAT_NEED_A_UNIT and not unit:
                continue
            if word in WORDS_FOR_TIME and has_unknown_words:
                continue
            is_sure = not has_unknown_words or (names_a_time(heading) and word in _CLEAREST_WORDS)
            meanings.append(Meaning(heading, role, word, unit, is_sure))
    return meanings


def unit_of(heading: str) -> str | None:
    """Return the unit that a heading names, as `start_ms` does."""
    return next((word for word in reversed(words_of(heading)) if word in UNITS), None)


def names_a_time(heading: str) -> bool:
    """Tell whether a heading says "time", or has a unit that can be nothing else."""
    words = words_of(heading)
    # A single letter, or `min`, may as well be something other than a unit.
    has_unit = any(word in UNITS and len(word) > 1 and word != "min" for word in words)
    return has_unit or any(word.startswith("time") for word in words)


def words_of(heading: str) -> list[str]:
    """Return a heading's words. It has lost its case, so known words are parted: `starttime`."""
    clock_layout = r"h+:m+(:s+([.,:]\w+)?)?|m+:s+([.,]\w+)?|ss\.msec"
    text = re.sub(clock_layout, " time ", heading)
    text = re.sub(r"(timestamp|timecode|time|frames?)", r" \1 ", text)
    text = re.sub(r"(?<![a-z])t?(started|start|begin|ended|end|stop)(ning)?", r" \1 ", text)
    return re.findall(r"[^\W_]+", text)
