"""Turn frames into steps: a small picture of what moved in each quarter of a second."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from motion.core.errors import ClipError
from motion.streams.flow_methods.base import Backend
from motion.streams.flow_methods.farneback import Farneback
from motion.timeline.frames import FrameReducer
from motion.timeline.settings import STEP_SECONDS, StepSettings
from motion.video.picture import MAX_GAP, Picture, is_pause

FRAME_SECONDS = STEP_SECONDS / 2  # flow is measured over about this long, at any frame rate
MIN_FRAME_SECONDS = FRAME_SECONDS / 4  # frames that were stamped in a burst would give wild speeds
MIN_FPS = 3.0

# In grey levels. A pixel begins to count as changed at the first, and counts in full at the second.
QUICK_CHANGE = (4.0, 16.0)
SLOW_CHANGE = (12.0, 32.0)
NOISE_FACTOR = 4.0  # times the median change, which raises both in noisy footage
SLOW_SPANS = (4, 12)  # steps, over which slow change is measured
MAX_CHANGED_SHARE = 0.75  # if more of the picture changes at once, the light has


class Step(NamedTuple):
    """The motion from `start` to `end` seconds. No grey level of the picture is left in it.

    Attributes:
        flow: [2, H, W], x then y, in the usual picture's shorter sides a second.
        change: [H, W], from 0 to 1. How surely each pixel has changed from frame to frame.
        slow_change: [spans, H, W]. The same, since each of `SLOW_SPANS`.
        zoom: How many of these pixels lie along one of the source's own.
    """

    start: float
    end: float
    flow: np.ndarray
    change: np.ndarray
    slow_change: np.ndarray
    zoom: float


class _Frame(NamedTuple):
    time: float
    grey: np.ndarray


def measure_steps(
    pictures: Iterable[Picture], settings: StepSettings, backend: Backend = "numba"
) -> Iterator[Step]:
    """Yield each step as soon as its last frame has come. Time without frames has no step.

    Steps have a length, and never overlap. Their shape changes only if the picture's does.

    Raises:
        ClipError: The footage has too few frames a second.
    """
    method = Farneback(backend=backend, preset="fast")
    frames: list[_Frame] = []
    earlier = deque[np.ndarray](maxlen=max(SLOW_SPANS))
    reducer = None
    picture = None
    for picture in _on_one_clock(pictures):
        if frames and not _is_due(picture.time, frames[-1].time):
            continue
        if reducer is None or not reducer.suits(picture):
            _refuse_too_slow(picture)
            reducer = FrameReducer(picture, settings)
            frames = []
        if not frames or is_pause(picture.time - frames[-1].time, picture.duration):
            frames = []
            earlier.clear()
        frames.append(_Frame(picture.time, reducer.reduce(picture)))
        if _tick(picture.time, STEP_SECONDS) > _tick(frames[0].time, STEP_SECONDS):
            earlier.append(frames[0].grey)
            yield _measure(frames, earlier, method, settings.size, reducer.zoom)
            frames = frames[-1:]

    if picture and reducer and len(frames) > 1:
        earlier.append(frames[0].grey)
        last = _measure(frames, earlier, method, settings.size, reducer.zoom)
        yield last._replace(end=max(picture.time, last.end) + picture.duration)


def _on_one_clock(pictures: Iterable[Picture]) -> Iterator[Picture]:
    """Where times leap back by more than jitter explains, let them go on from the frame before."""
    offset = 0.0
    end = -math.inf
    for picture in pictures:
        if picture.time + offset < end - picture.duration - MAX_GAP:
            offset = end - picture.time
        end = picture.time + offset + picture.duration
        yield picture._replace(time=picture.time + offset)


def _is_due(time: float, last_used: float) -> bool:
    """Tell whether a frame comes long enough after the last one that was used."""
    is_later = _tick(time, FRAME_SECONDS) > _tick(last_used, FRAME_SECONDS)
    return is_later and time - last_used >= MIN_FRAME_SECONDS


def _refuse_too_slow(picture: Picture) -> None:
    if picture.duration * MIN_FPS > 1.05:
        raise ClipError(
            f"it has {1 / picture.duration:.3g} frames a second, and a timeline needs {MIN_FPS:g}"
        )


def _tick(time: float, period: float) -> int:
    """Count periods. A time that a container has rounded down to milliseconds still counts."""
    return math.floor((time + 0.002) / period)


def _measure(
    frames: list[_Frame], earlier: deque[np.ndarray], method: Farneback, size: int, zoom: float
) -> Step:
    """Measure the motion across some frames. `earlier` has the first frame of each recent step."""
    start = frames[0].time
    end = frames[-1].time
    greys = np.stack([frame.grey for frame in frames])
    pairs = np.array([(number - 1, number) for number in range(1, len(frames))])
    flow = method.between(greys, greys, pairs).sum(axis=0) / (size * (end - start))

    changes = [_changed(greys[first], greys[second], QUICK_CHANGE) for first, second in pairs]
    references = [earlier[-min(span, len(earlier))] for span in SLOW_SPANS]
    slow_changes = [_changed(reference, greys[-1], SLOW_CHANGE) for reference in references]
    return Step(start, end, flow, np.mean(changes, axis=0), np.stack(slow_changes), zoom)


def _changed(before: np.ndarray, after: np.ndarray, levels: tuple[float, float]) -> np.ndarray:
    """Return how surely each pixel has changed by more than exposure and noise explain."""
    difference = after.astype(np.float32) - before
    difference = np.abs(difference - np.median(difference))
    low, high = levels
    threshold = max(low, min(NOISE_FACTOR * float(np.median(difference)), high))
    changed = np.clip((difference - threshold) / (high - low), 0, 1)
    if np.mean(changed > 0) > MAX_CHANGED_SHARE:
        return np.zeros_like(changed)
    return changed
