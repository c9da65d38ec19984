"""What makes an extracted clip misleading or useless, though it could be read."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import StrEnum

from motion.core.errors import a_few


class Flaw(StrEnum):
    """Stores keep these values."""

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
    MOVING_CAMERA = "moving_camera"
    SEVERAL_PEOPLE = "several_people"


# What is wrong, and what helps.
_TEXTS: dict[str, tuple[str, str]] = {
    Flaw.BLANK_MHI: (
        "a blank MHI",
        "If something moves, lower `mhi.delta` or `fps`, or set `scaling: running` for dim footage",
    ),
    Flaw.ZERO_FLOW: (
        "flow that is nearly all zero",
        "If something moves, lower `flow.limit` or `fps`, or raise `flow.size`",
    ),
    Flaw.CLIPPED_FLOW: ("flow that is often clipped", "Raise `flow.limit`, or lower `flow.size`"),
    Flaw.REPEATED: (
        "repeated frames, between which flow is zero",
        "Set `fps` to the rate that the picture really changes at, or for events raise `events.dt`",
    ),
    Flaw.CONCEALED: (
        "frames that were concealed after packet loss or damage",
        "Their smears look like motion: leave those out with `start` and `end`, or copy it again",
    ),
    Flaw.MISSING_FRAMES: ("a gap in the numbering of frames", "Export the missing frames again"),
    Flaw.OTHER_FRAMES: (
        "other numbered images beside the longest series, which were left out",
        "Name all frames alike, or choose the series with `key`",
    ),
    Flaw.UNREAD_END: (
        "a video that ends long before its file does",
        "If recordings were joined there, list them one by one",
    ),
    Flaw.PAST_END: (
        "a segment that runs past the end of its video",
        "Times are seconds, unless the heading names a unit, as `end_ms` and `end_frame` do",
    ),
    Flaw.NO_RATE: (
        "no frame rate to resample or cut by",
        "Give it in the recipe's `source_fps`, or to a model with `--rate`",
    ),
    Flaw.OTHER_STREAMS: (
        "several video streams of one size, of which one was read",
        "Choose it with `key`: its title, or its number from 0",
    ),
    Flaw.TIME_AXIS: (
        "an array whose time seems to lie on the other axis",
        "Set `time_axis` to first or last",
    ),
    Flaw.SPARSE_EVENTS: (
        "hardly any events in most frames",
        "Check `events.time_unit`, and for a stray timestamp, or raise `events.dt`",
    ),
    Flaw.SENSOR_SIZE: (
        "events whose frame was sized by their own reach",
        "Set `events.size` to the sensor's [height, width], so that all clips have one scale",
    ),
    Flaw.MOVING_CAMERA: (
        "a moving camera, where protection assumes a still one",
        "Parts of the scene may be stored as if they were the body: leave these clips out",
    ),
    Flaw.SEVERAL_PEOPLE: (
        "motion in places far apart, where protection assumes one person",
        "Two people's sizes and distance are kept: crop the footage to one, or leave these out",
    ),
}


def warning_of(flaw: Flaw, name: str, *, advice: bool = False) -> str:
    """The `advice` is on recipes, which a model's user cannot change."""
    return f"{name} has {_TEXTS[flaw][0]}." + f" {_TEXTS[flaw][1]}." * advice


def warnings_of(flaws: Mapping[str, Iterable[str]], total: int, named: bool = True) -> list[str]:
    """Return a sentence for each flaw: how many of `total` clips have it, a few, and what helps."""
    clips = defaultdict(list)
    for clip in sorted(flaws):
        for flaw in flaws[clip]:
            clips[flaw].append(clip)
    lines = []
    for flaw, names in sorted(clips.items()):
        what, advice = _TEXTS.get(flaw, (f"the flaw {flaw!r}", "A later motionlab explains it"))
        count = f"{len(names):,} of {total:,} clips {'has' if len(names) == 1 else 'have'}"
        lines.append(f"{count} {what}{f': {a_few(names)}' if named else ''}. {advice}.")
    return lines
