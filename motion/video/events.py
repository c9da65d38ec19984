"""Sum an event camera's events into frames."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from motion.core.errors import ClipError
from motion.core.flaws import Flaw
from motion.video.event_files import LONGEST_SIDE, has_two_values, read_columns, roles_of, unit_of
from motion.video.framing import Events, Framing
from motion.video.picture import MOST_FRAMES, SENSOR_SIZES

MOST_RESTARTS = 16
SPARSE_FRAMES = 100  # a shorter clip has no wrong unit of time
_UNITS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}


class EventFrames(NamedTuple):
    """Events in order of time: each one's pixel, its sign, and the frame that it falls in."""

    size: tuple[int, int]
    pixels: np.ndarray
    signs: np.ndarray
    numbers: np.ndarray

    @property
    def length(self) -> int:
        return int(self.numbers[-1]) + 1

    def frames(self, start: int, stop: int) -> Iterator[np.ndarray]:
        """Yield each pixel's sum of polarities over [t, t + dt), as in the paper's section 5."""
        if stop - start > MOST_FRAMES:
            raise ClipError(
                f"it is past the limit of {MOST_FRAMES:,} frames; check `events.time_unit`"
            )
        bounds = np.searchsorted(self.numbers, np.arange(start, stop + 1))
        for span in map(slice, bounds, bounds[1:]):
            sums = np.bincount(self.pixels[span], self.signs[span], self.size[0] * self.size[1])
            yield sums.reshape(self.size).astype(np.float32)


def read_events(path: Path, framing: Framing, flaws: set[Flaw]) -> EventFrames:
    settings, (columns, stated) = framing.events or Events(), read_columns(path, framing.key)
    size = settings.size or stated
    roles = roles_of(columns)
    x, y, t, p = values = [np.asarray(columns[roles[role]]) for role in "xytp"]
    if len({len(each) for each in values}) > 1:
        raise ClipError("its x, y, t and p differ in length")
    for each in values:
        if len(bad := np.flatnonzero(~np.isfinite(each)) if each.dtype.kind in "biuf" else [0]):
            raise ClipError(f"its event {bad[0] + 1:,} is cut short, or holds what is not a number")
    if not has_two_values(p):
        raise ClipError(
            "its events are not (x, y, t, p): a polarity has two values, and p has more"
        )
    on = p > max(p.min(), 0) if p.min() != p.max() else p > 0
    reach = int(y.max()) + 1, int(x.max()) + 1
    if min(x.min(), y.min()) < 0 or max(*reach, *size or ()) > LONGEST_SIDE:
        raise ClipError(f"its events lie past the limit of pixels 0 to {LONGEST_SIDE - 1}")
    if size and (reach[0] > size[0] or reach[1] > size[1]):
        raise ClipError(f"its events need a height and width of {reach}; `events.size` is {size}")
    if not size and reach not in SENSOR_SIZES:
        flaws.add(Flaw.SENSOR_SIZE)
    size = size or (max(reach[0], 2), max(reach[1], 2))
    elapsed = _running_on((t - t.min()).astype(np.float64), on)
    unit = settings.time_unit or _unit(roles["t"], t, float(elapsed.max()))
    # Events on a bin's edge, give or take rounding, open it.
    numbers = np.minimum(elapsed * (_UNITS[unit] / settings.dt) + 1e-3, 2**53).astype(np.int64)
    if not numbers.any():
        raise ClipError(
            f"its events last {elapsed.max():g} {unit}, which is less than `events.dt`; "
            "check `events.time_unit`"
        )
    order = slice(None) if (numbers[1:] >= numbers[:-1]).all() else np.argsort(numbers)
    pixels = y.astype(np.int32) * size[1] + x.astype(np.int32)
    signs = np.where(on, np.int8(1), np.int8(-1))
    numbers = numbers[order]
    filled, frames = np.count_nonzero(np.diff(numbers)) + 1, numbers[-1] + 1
    if frames > SPARSE_FRAMES and (filled < frames / 5 or len(t) < frames * math.prod(size) / 2000):
        flaws.add(Flaw.SPARSE_EVENTS)
    return EventFrames(size, pixels[order], signs[order], numbers)


def _running_on(times: np.ndarray, on: np.ndarray) -> np.ndarray:
    """Where the clock of a sorted list wraps or restarts, go on from the time before."""
    steps = np.diff(times, prepend=times[0])
    restarts = np.flatnonzero(steps < -times.max() / 4)
    is_sorted = np.count_nonzero(steps < 0) < len(steps) / 100
    # A list may also give all events of one polarity first.
    if not (0 < len(restarts) <= MOST_RESTARTS and is_sorted and np.ptp(on[: restarts[0]] * 1)):
        return times
    steps[restarts] = 0
    times = np.cumsum(steps)
    return times - times.min()


def _unit(heading: str, times: np.ndarray, span: float) -> str:
    """Cameras count whole microseconds. Fractions are seconds, unless that would make a day."""
    if named := unit_of(heading):
        return named
    if 1e18 < times[0] < 4e18:  # a date of our time
        return "ns"
    return "s" if times.dtype.kind == "f" and span < 86_400 and (times % 1).any() else "us"
