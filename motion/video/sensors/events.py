"""An event camera. Its events are summed into frames."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from motion.core.errors import ClipError
from motion.core.flaws import Flaw
from motion.video.arrays.camera_events import read_event_columns
from motion.video.arrays.event_columns import (
    MAX_SIDE,
    find_headings,
    has_two_values,
    time_unit_in_heading,
)
from motion.video.logs.layout import refuse_thermal_log
from motion.video.picture import MAX_FRAMES, SENSOR_SIZES
from motion.video.sensors.base import EventCameraSettings, Reading, Sensor
from motion.video.sensors.event_times import SECONDS_PER_UNIT, find_time_unit

MAX_CLOCK_RESTARTS = 16
MIN_SPARSE_FRAMES = 100  # a shorter clip has no wrong unit of time
TONIC_COLUMNS = list("xypt")  # those of its DVS-Gesture arrays, which are in milliseconds


class EventFrames(NamedTuple):
    """A camera's events in order of time.

    Attributes:
        size: The height and width of a frame.
        pixels: Each event's place in a flattened frame.
        signs: Its polarity, 1 or -1.
        frame_numbers: The frame that it falls in.
        origin: The seconds that the file's own clock shows at the start of frame 0.
    """

    size: tuple[int, int]
    pixels: np.ndarray
    signs: np.ndarray
    frame_numbers: np.ndarray
    flaws: frozenset[Flaw]
    origin: float

    @property
    def length(self) -> int:
        return int(self.frame_numbers[-1]) + 1

    def frames(self, start: int, stop: int) -> Iterator[np.ndarray]:
        """Yield each pixel's sum of polarities over [t, t + dt), as in the paper's section 5."""
        if stop - start > MAX_FRAMES:
            raise ClipError(
                f"it is past the limit of {MAX_FRAMES:,} frames; check `events.time_unit`"
            )
        bounds = np.searchsorted(self.frame_numbers, np.arange(start, stop + 1))
        for span in map(slice, bounds, bounds[1:]):
            sums = np.bincount(self.pixels[span], self.signs[span], math.prod(self.size))
            yield sums.reshape(self.size).astype(np.float32)


class EventCamera(Sensor):
    """Its files list (x, y, t, p): where and when a pixel grew brighter or darker."""

    name = "events"
    title = "an event camera"
    default_scaling = (-6.0, 6.0)
    records_frames = False

    def event_settings(self, reading: Reading) -> EventCameraSettings:
        return reading.events or EventCameraSettings()

    def frame_rate(self, reading: Reading) -> float:
        return 1 / self.event_settings(reading).dt

    def open(self, path: Path, reading: Reading) -> EventFrames:
        refuse_thermal_log(path)
        settings = self.event_settings(reading)
        stored = read_event_columns(path, reading.key)
        headings = find_headings(stored.columns)
        x, y, t, p = (np.asarray(stored.columns[headings[role]]) for role in "xytp")
        _check_columns(x, y, t, p)
        is_on = _is_on(p)

        flaws = set()
        size = settings.size or stored.size
        extent = _check_extent(x, y, size)
        if not size:
            size = max(extent[0], 2), max(extent[1], 2)
            if extent not in SENSOR_SIZES:
                flaws.add(Flaw.SENSOR_SIZE)

        pixels = y.astype(np.int32) * size[1] + x.astype(np.int32)
        elapsed = _unwrap_clock((t - t.min()).astype(np.float64), is_on)
        unit = settings.time_unit or time_unit_in_heading(headings["t"]) or stored.time_unit
        if not unit:
            n_firing = int(np.count_nonzero(np.bincount(pixels)))
            may_be_ms = list(stored.columns) == TONIC_COLUMNS
            unit = find_time_unit(
                t, elapsed, n_pixels=n_firing, dt=settings.dt, may_be_ms=may_be_ms
            )
        origin = (t[elapsed.argmin()].item() + stored.time_offset) * SECONDS_PER_UNIT[unit]
        numbers = _frame_numbers(elapsed, unit, settings.dt)
        is_sorted = (numbers[1:] >= numbers[:-1]).all()
        order = slice(None) if is_sorted else np.argsort(numbers)
        numbers = numbers[order]
        if _is_sparse(numbers, size):
            flaws.add(Flaw.SPARSE_EVENTS)
        signs = np.where(is_on, np.int8(1), np.int8(-1))
        return EventFrames(size, pixels[order], signs[order], numbers, frozenset(flaws), origin)


def _check_columns(x: np.ndarray, y: np.ndarray, t: np.ndarray, p: np.ndarray) -> None:
    if not len(x) == len(y) == len(t) == len(p):
        raise ClipError("its x, y, t and p differ in length")
    for column in (x, y, t, p):
        is_numeric = column.dtype.kind in "biuf"
        bad = np.flatnonzero(~np.isfinite(column)) if is_numeric else [0]
        if len(bad):
            raise ClipError(f"its event {bad[0] + 1:,} is cut short, or holds what is not a number")
    if not has_two_values(p):
        raise ClipError(
            "its events are not (x, y, t, p): a polarity has two values, and p has more"
        )


def _is_on(polarities: np.ndarray) -> np.ndarray:
    """Tell which events are brightenings. Files have 0 and 1, -1 and 1, or 1 and 2."""
    lowest = polarities.min()
    if lowest == polarities.max():
        return polarities > 0
    return polarities > max(lowest, 0)


def _check_extent(x: np.ndarray, y: np.ndarray, size: tuple[int, int] | None) -> tuple[int, int]:
    """Return the height and width that the events need. Raise if the sensor's `size` is less."""
    extent = int(y.max()) + 1, int(x.max()) + 1
    longest = max(*extent, *size) if size else max(extent)
    if min(x.min(), y.min()) < 0 or longest > MAX_SIDE:
        raise ClipError(f"its events lie past the limit of pixels 0 to {MAX_SIDE - 1}")
    if size and (extent[0] > size[0] or extent[1] > size[1]):
        raise ClipError(f"its events need a height and width of {extent}; `events.size` is {size}")
    return extent


def _frame_numbers(elapsed: np.ndarray, unit: str, dt: float) -> np.ndarray:
    """Return the frame of `dt` seconds that each event falls in. `elapsed` is in `unit`."""
    # Events on a bin's edge, give or take rounding, open it.
    in_frames = elapsed * (SECONDS_PER_UNIT[unit] / dt) + 1e-3
    numbers = np.minimum(in_frames, 2**53).astype(np.int64)
    if not numbers.any():
        raise ClipError(
            f"its events last {elapsed.max():g} {unit}, which is less than `events.dt`; "
            "check `events.time_unit`"
        )
    return numbers


def _unwrap_clock(times: np.ndarray, is_on: np.ndarray) -> np.ndarray:
    """Where the clock of a sorted list wraps or restarts, go on from the time before."""
    steps = np.diff(times, prepend=times[0])
    restarts = np.flatnonzero(steps < -times.max() / 4)
    is_sorted = np.count_nonzero(steps < 0) < len(steps) / 100
    if not is_sorted or not 0 < len(restarts) <= MAX_CLOCK_RESTARTS:
        return times
    first_run = is_on[: restarts[0]]
    if first_run.all() or not first_run.any():  # the list gives all events of one polarity first
        return times
    steps[restarts] = 0
    times = np.cumsum(steps)
    return times - times.min()


def _is_sparse(frame_numbers: np.ndarray, size: tuple[int, int]) -> bool:
    """Tell whether most frames have hardly any events. `frame_numbers` are sorted."""
    n_frames = frame_numbers[-1] + 1
    if n_frames <= MIN_SPARSE_FRAMES:
        return False
    n_filled = np.count_nonzero(np.diff(frame_numbers)) + 1
    return bool(n_filled < n_frames / 5 or len(frame_numbers) < n_frames * math.prod(size) / 2000)
