"""Bring footage to another frame rate, as a camera of that rate would have filmed it."""

import math
import statistics
from collections import deque
from collections.abc import Iterator, Sequence

from motion.core.errors import ClipError
from motion.video.framing import SAME_RATE, is_same_rate
from motion.video.picture import Between, Pair, Picture, Reduced

RECENT_FRAMES = 9  # whose times tell the rate, where it is not the one that the header states
LONGEST_GAP = 1.0  # seconds without frames, beyond which nothing is known of what happened
# Footage is refused if it is slower than both this rate, and this share of the rate that is wanted.
LEAST_FPS, LEAST_SHARE = 5.0, 0.5
# Frames that are no more ticks apart than this have moved little, and need no flow to be blended.
# That covers 24, 25 and 30 frames a second, which most datasets mix, and all faster footage.
CLOSE_TICKS = 1.3
_ROUNDING = 1e-6


def retimed(first: Picture, rest: Iterator[Picture], fps: float) -> Iterator[Picture]:
    """Yield a picture for each tick of a clock of `fps`, which starts with the `first` frame.

    A tick that falls between two frames gets a `Between`. Footage at nearly that rate passes
    unchanged, and of footage at nearly a whole multiple of it only real frames are taken.
    """
    _refuse_too_slow(1 / first.duration, fps)
    yield first._replace(duration=first.duration * _frames_per_tick(first.duration, fps))
    before, gaps = first, deque[float](maxlen=RECENT_FRAMES)
    since_tick = 0.0  # in frames, up to `before`
    reduced: Reduced = {}  # of `before`
    for after in rest:
        gap = after.time - before.time
        if gap > max(LONGEST_GAP, 2 * after.duration):
            yield after._replace(duration=1 / fps)
            before, since_tick, reduced = after, 0.0, {}
            continue
        gaps.append(gap)
        period = frame_period(gaps, after.duration)
        stride = _frames_per_tick(period, fps)
        frames = max(round(gap / period), 1)  # more than one, where some were dropped
        place = max(stride - since_tick, _ROUNDING)
        if stride.is_integer():
            place = max(round(place), 1)
        pair = Pair(before, after, gap * fps <= CLOSE_TICKS, (reduced, {}))
        reduced = pair.reduced[1]
        while place <= frames + _ROUNDING:
            yield _picture_at(pair, place / frames)._replace(duration=stride * period)
            place += stride
        before, since_tick = after, frames - (place - stride)


def frame_period(gaps: Sequence[float], stated: float) -> float:
    """Return the seconds from frame to frame: as `stated`, unless their times say otherwise."""
    usual = statistics.median_low(gaps) if gaps else stated
    return stated if usual <= 0 or math.isclose(usual, stated, rel_tol=2 * SAME_RATE) else usual


def _frames_per_tick(period: float, fps: float) -> float:
    """Return the ratio of the rates. If it is near a whole one, return that."""
    ratio = 1 / (period * fps)
    whole = float(round(ratio)) if ratio >= 1 else 1 / round(1 / ratio)
    return whole if is_same_rate(ratio, whole) else ratio


def _picture_at(pair: Pair, share: float) -> Picture:
    if share >= 1 - _ROUNDING:
        return pair.after
    time = pair.before.time + share * (pair.after.time - pair.before.time)
    nearest = pair.before if share < 0.5 else pair.after
    return nearest._replace(time=time, between=Between(pair, share))


def _refuse_too_slow(own: float, fps: float) -> None:
    least = min(LEAST_FPS, LEAST_SHARE * fps)
    if own < least and not is_same_rate(own, least):
        raise ClipError(
            f"it has {own:.3g} frames a second, too few to tell its motion at {fps:g}. "
            f"That takes {least:g} or more"
        )
