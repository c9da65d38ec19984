"""Tell the unit of an event camera's times, where neither the recipe nor the file states it.

Units lie a thousandfold apart, and so a wrong one makes a recording that no camera would: its
pixels fire far too seldom or too often, or its clock is far too coarse.
"""

import math
from typing import NamedTuple

import numpy as np

from motion.core.errors import ClipError

SECONDS_PER_UNIT = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}

# Events a second, of each pixel that fires at all.
MIN_PIXEL_RATE = 0.1
TYPICAL_PIXEL_RATE = 3
MAX_PIXEL_RATE = 1000
MAX_RATE = 20e6  # of the whole sensor

MAX_TICK = 0.5  # seconds. No clock that times events is coarser
# Cameras count microseconds. Rounding, or having few events, blurs the smallest step so far.
MIN_CAMERA_TICK = 0.1e-6
MAX_CAMERA_TICK = 20e-6

_SECONDS_PER_DAY = 86_400
_UNIX_DATES = (1e9, 4e9)  # the years 2001 to 2096


class _Recording(NamedTuple):
    """What the events would be, if their times were in one unit.

    Attributes:
        start: The first time, in seconds.
        duration: In seconds.
        tick: The smallest step between two times, in seconds.
        rate: Events a second, among the middle half of them.
        n_pixels: The pixels that fire.
    """

    unit: str
    start: float
    duration: float
    tick: float
    rate: float
    n_pixels: int

    @property
    def is_dated(self) -> bool:
        return _UNIX_DATES[0] < self.start < _UNIX_DATES[1] and self.tick <= MAX_TICK

    @property
    def has_camera_clock(self) -> bool:
        return MIN_CAMERA_TICK < self.tick <= MAX_CAMERA_TICK

    @property
    def has_camera_rate(self) -> bool:
        pixel_rate = self.rate / self.n_pixels
        return MIN_PIXEL_RATE <= pixel_rate <= MAX_PIXEL_RATE and self.rate <= MAX_RATE

    @property
    def oddness(self) -> float:
        """How far its rate lies from a typical one."""
        return abs(math.log(self.rate / self.n_pixels / TYPICAL_PIXEL_RATE))


def find_time_unit(
    times: np.ndarray, elapsed: np.ndarray, *, n_pixels: int, dt: float, may_be_ms: bool
) -> str:
    """Return the customary unit if the events fit it, or else the only one that is possible.

    Args:
        times: As the file has them.
        elapsed: The same, counted from the first and across any wrap of the clock.
        n_pixels: How many pixels fire at all.
        dt: The seconds of a frame. A recording is at least that long.
        may_be_ms: Whether the file has a layout in which milliseconds are customary too.

    Raises:
        ClipError: The events do not tell their unit.
    """
    if not elapsed.any():
        raise ClipError("all of its events have the same time")
    recordings = _in_each_unit(float(times[0]), np.sort(elapsed), n_pixels)
    usual = _customary(recordings, has_fractions=times.dtype.kind == "f" and (times % 1).any())
    if usual.is_dated and usual.has_camera_clock:
        return usual.unit

    # A hair is allowed for rounding, as it is at each frame's edge.
    possible = [one for one in recordings if one.duration > 0.999 * dt and one.tick <= MAX_TICK]
    best = min(possible, key=lambda one: one.oddness, default=None)
    if usual in possible and (usual == best or usual.has_camera_rate):
        return usual.unit
    # A rate alone does not overrule custom, since a scene may be very quiet or very busy.
    if best and best.has_camera_rate and not usual.has_camera_clock:
        is_customary_too = may_be_ms and best.unit == "ms"
        if is_customary_too or usual not in possible:
            return best.unit

    durations = [f"{one.duration:.4g} s if that is {one.unit}" for one in (usual, best) if one]
    raise ClipError(
        "its times state no unit, and its events do not show one: they last "
        f"{', or '.join(durations)}. Set `events.time_unit` to s, ms, us or ns"
    )


def _in_each_unit(start: float, elapsed: np.ndarray, n_pixels: int) -> list[_Recording]:
    """`elapsed` is sorted. The rate is measured so that a stray timestamp does not sway it."""
    steps = np.diff(elapsed)
    tick = float(steps[steps > 0].min())
    duration = float(elapsed[-1])
    middle_half = float(elapsed[len(elapsed) * 3 // 4] - elapsed[len(elapsed) // 4])
    rate = len(elapsed) / (2 * middle_half or duration)
    return [
        _Recording(unit, start * scale, duration * scale, tick * scale, rate / scale, n_pixels)
        for unit, scale in SECONDS_PER_UNIT.items()
    ]


def _customary(recordings: list[_Recording], has_fractions: bool) -> _Recording:
    """A date has its own unit. Whole numbers are microseconds, and fractions are seconds."""
    seconds, milliseconds, microseconds, _ = recordings
    for recording in recordings:
        if recording.is_dated and (recording.has_camera_clock or recording.has_camera_rate):
            return recording
    if not has_fractions:
        return microseconds
    if seconds.duration < _SECONDS_PER_DAY:
        return seconds
    return milliseconds if milliseconds.has_camera_clock else microseconds
