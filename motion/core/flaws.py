"""What makes an extracted clip misleading or useless, though it could be read.

A flaw travels with what has it. A source of frames keeps its own in `flaws`, and each later step
returns them with its result, as far as the store or the command that tells the user.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import NamedTuple

from motion.core.errors import a_few


class Flaw(StrEnum):
    """One thing that may be wrong with a clip. Stores keep these values."""

    BLANK_MHI = "blank_mhi"
    ZERO_FLOW = "zero_flow"
    CLIPPED_FLOW = "clipped_flow"
    REPEATED = "repeated"
    CONCEALED = "concealed"
    MISSING_FRAMES = "missing_frames"
    OTHER_FRAMES = "other_frames"
    UNREAD_END = "unread_end"
    PAST_END = "past_end"
    NO_RATE = "no_rate"
    OTHER_STREAMS = "other_streams"
    TIME_AXIS = "time_axis"
    SENSOR_SIZE = "sensor_size"
    SPARSE_EVENTS = "sparse_events"
    CUT_OFF_ROW = "cut_off_row"
    PAUSED_LOG = "paused_log"
    MOVING_CAMERA = "moving_camera"
    SEVERAL_PEOPLE = "several_people"


class _Text(NamedTuple):
    problem: str
    advice: str


_TEXTS: dict[str, _Text] = {
    Flaw.BLANK_MHI: _Text(
        "a blank MHI",
        "If something moves, lower `mhi.delta` or `fps`, or set `scaling: running` for dim footage",
    ),
    Flaw.ZERO_FLOW: _Text(
        "flow that is nearly all zero",
        "If something moves, lower `flow.limit` or `fps`, or raise `flow.size`",
    ),
    Flaw.CLIPPED_FLOW: _Text(
        "flow that is often clipped", "Raise `flow.limit`, or lower `flow.size`"
    ),
    Flaw.REPEATED: _Text(
        "repeated frames, between which flow is zero",
        "Set `fps` to the rate that the picture really changes at, or for events raise `events.dt`",
    ),
    Flaw.CONCEALED: _Text(
        "frames that were concealed after packet loss or damage",
        "Their smears look like motion: leave those out with `start` and `end`, or copy it again",
    ),
    Flaw.MISSING_FRAMES: _Text(
        "a gap in the numbering of frames",
        "Export the missing frames again, or renumber all if their counter wrapped around",
    ),
    Flaw.OTHER_FRAMES: _Text(
        "other numbered images beside the longest series, which were left out",
        "Name all frames alike, or choose the series with `key`",
    ),
    Flaw.UNREAD_END: _Text(
        "a video that ends long before its file does",
        "If recordings were joined there, list them one by one",
    ),
    Flaw.PAST_END: _Text(
        "a segment that runs past the end of its video",
        "Times are seconds, unless the heading names a unit, as `end_ms` and `end_frame` do",
    ),
    Flaw.NO_RATE: _Text(
        "no frame rate to resample or cut by",
        "Give it in the recipe's `source_fps`, or to a model with `--rate`",
    ),
    Flaw.OTHER_STREAMS: _Text(
        "several video streams of one size, of which one was read",
        "Choose it with `key`: its title, or its number from 0",
    ),
    Flaw.TIME_AXIS: _Text(
        "an array whose time seems to lie on the other axis",
        "Set `time_axis` to first or last",
    ),
    Flaw.SPARSE_EVENTS: _Text(
        "hardly any events in most frames",
        "Check `events.time_unit`, and for a stray timestamp, or raise `events.dt`",
    ),
    Flaw.SENSOR_SIZE: _Text(
        "events whose frame was sized by their own reach",
        "Set `events.size` to the sensor's [height, width], so that all clips have one scale",
    ),
    Flaw.CUT_OFF_ROW: _Text(
        "a log whose last row is cut off, and was left out",
        "If the logger was stopped there, nothing else is lost",
    ),
    Flaw.PAUSED_LOG: _Text(
        "a pause of over a second between two rows of its log",
        "What moved meanwhile seems to jump: cut segments on either side of it",
    ),
    Flaw.MOVING_CAMERA: _Text(
        "a moving camera, where protection assumes a still one",
        "Parts of the scene may be stored as if they were the body: leave these clips out",
    ),
    Flaw.SEVERAL_PEOPLE: _Text(
        "motion in places far apart, where protection assumes one person",
        "Two people's sizes and distance are kept: crop the footage to one, or leave these out",
    ),
}


def describe_flaw(flaw: Flaw, name: str, *, advice: bool = False) -> str:
    """Say that some footage has a flaw. The `advice` is on recipes, which a model has fixed."""
    text = _TEXTS[flaw]
    sentence = f"{name} has {text.problem}."
    return f"{sentence} {text.advice}." if advice else sentence


def summarise_flaws(
    flaws: Mapping[str, Iterable[str]], total: int, named: bool = True
) -> list[str]:
    """Return a sentence for each flaw: how many clips have it, and what helps.

    Args:
        flaws: Each clip's, by its name.
        total: The number of all clips.
        named: Whether to name a few of the clips.
    """
    clips_by_flaw = defaultdict(list)
    for clip in sorted(flaws):
        for flaw in flaws[clip]:
            clips_by_flaw[flaw].append(clip)
    sentences = []
    for flaw, clips in sorted(clips_by_flaw.items()):
        text = _TEXTS.get(flaw, _Text(f"the flaw {flaw!r}", "A later motionlab explains it"))
        verb = "has" if len(clips) == 1 else "have"
        examples = f": {a_few(clips)}" if named else ""
        count = f"{len(clips):,} of {total:,} clips"
        sentences.append(f"{count} {verb} {text.problem}{examples}. {text.advice}.")
    return sentences
