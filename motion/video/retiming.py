"""Bring footage to another frame rate."""

import math
import statistics
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain

from motion.core.errors import ClipError
from motion.video.framing import RATE_TOLERANCE, is_same_rate
from motion.video.picture import FramePair, FramesBySize, InBetween, Picture, Steps, is_pause

RECENT_FRAMES = 9  # whose times tell the rate, where it is not the one that the header states
# Footage is refused if it is slower than both this rate, and this share of the rate that is wanted.
MIN_FPS = 5.0
MIN_SHARE = 0.5
# Frames that are no more ticks apart than this have moved little, and need no flow to be blended.
# That covers 24, 25 and 30 frames a second, which most datasets mix, and all faster footage.
CLOSE_TICKS = 1.3
_ROUNDING = 1e-6


def drop_or_repeat(
    first: Picture, rest: Iterator[Picture], fps: float, steps: Steps = Steps.STATED
) -> Iterator[Picture]:
    """Yield what is on screen at each tick of a clock of `fps`, which starts with `first`.

    A video's frame stays on screen through a pause. A log's does not, and the clock starts again.
    """
    on_screen = first
    origin = first.begun_by
    tick = 0
    for following in chain(rest, [None]):
        until = following.time if following else on_screen.time + on_screen.duration
        pauses = steps != Steps.STATED and is_pause(until - on_screen.time, on_screen.duration)
        if pauses:
            until = on_screen.time + on_screen.duration
        while origin + tick / fps < until:
            yield on_screen
            tick += 1
        if following and pauses:
            origin = following.begun_by
            tick = 0
        if following:
            on_screen = following


def interpolate(
    first: Picture, rest: Iterator[Picture], fps: float, steps: Steps = Steps.STATED
) -> Iterator[Picture]:
    """Yield the pictures that a camera of `fps` would have filmed, from the `first` frame on.

    A tick that falls between two frames gets an `InBetween`. Footage at nearly that rate passes
    unchanged, and of footage at nearly a whole multiple of it only real frames are taken.
    Where `steps` are uneven, no frame is preferred, and the ticks keep to the clock.

    Raises:
        ClipError: The footage is too slow to tell its motion at that rate.
    """
    _refuse_too_slow(1 / first.duration, fps)
    yield first._replace(duration=first.duration * _frames_per_tick(first.duration, fps))
    before = first
    before_reduced: FramesBySize = {}
    gaps = deque[float](maxlen=RECENT_FRAMES)
    since_tick = 0.0  # in frames, up to `before`
    n_early = 0  # frames that came together with the one before, and so have left a gap behind
    for after in rest:
        gap = after.time - before.time
        if is_pause(gap, after.duration):
            yield after._replace(duration=1 / fps)
            before = after
            before_reduced = {}
            since_tick = 0.0
            n_early = 0
            continue
        gaps.append(gap)
        period = frame_period(gaps, after.duration, steps)
        stride = _frames_per_tick(period, fps)
        next_tick = max(stride - since_tick, _ROUNDING)  # in frames, from `before`
        n_frames = gap / period
        if steps != Steps.UNEVEN:
            n_due = round(n_frames) - n_early
            n_frames = max(n_due, 1)  # more than one, where some were dropped
            n_early = min(n_frames - n_due, 1)
            if stride.is_integer():
                next_tick = max(round(next_tick), 1)
        pair = FramePair(before, after, gap * fps <= CLOSE_TICKS, (before_reduced, {}))
        while next_tick <= n_frames + _ROUNDING:
            yield _picture_at(pair, next_tick / n_frames, stride * period)
            next_tick += stride
        before = after
        before_reduced = pair.reduced[1]
        since_tick = n_frames - (next_tick - stride)


def frame_period(gaps: Sequence[float], stated: float, steps: Steps) -> float:
    """Return the seconds from frame to frame: as `stated`, unless the measured `gaps` disagree.

    A few gaps say less than a period that was measured on all `steps`.
    """
    if steps != Steps.STATED:
        return stated
    median = statistics.median_low(gaps) if gaps else stated
    if median <= 0 or math.isclose(median, stated, rel_tol=2 * RATE_TOLERANCE):
        return stated
    return median


def _frames_per_tick(period: float, fps: float) -> float:
    """Return the ratio of the rates. If it is near a whole one, return that."""
    ratio = 1 / (period * fps)
    whole = float(round(ratio)) if ratio >= 1 else 1 / round(1 / ratio)
    return whole if is_same_rate(ratio, whole) else ratio


def _picture_at(pair: FramePair, share: float, duration: float) -> Picture:
    if share >= 1 - _ROUNDING:
        is_as_it_was = pair.after.duration == duration
        return pair.after if is_as_it_was else pair.after._replace(duration=duration)
    time = pair.before.time + share * (pair.after.time - pair.before.time)
    nearest = pair.before if share < 0.5 else pair.after
    return nearest._replace(time=time, duration=duration, between=InBetween(pair, share))


def _refuse_too_slow(filmed_fps: float, wanted_fps: float) -> None:
    slowest = min(MIN_FPS, MIN_SHARE * wanted_fps)
    if filmed_fps < slowest and not is_same_rate(filmed_fps, slowest):
        raise ClipError(
            f"it has {filmed_fps:.3g} frames a second, too few to tell its motion at "
            f"{wanted_fps:g}. That takes {slowest:g} or more"
        )
