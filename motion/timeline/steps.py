"""Turn frames into steps: a small picture of what moved in each quarter of a second."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from motion.core.errors import ClipError
from motion.streams.flow_methods.base import Backend
from motion.streams.flow_methods.farneback import Farneback
from motion.timeline.settings import STEP_SECONDS, StepSettings
from motion.video.picture import Picture, is_pause
from motion.video.pixels.convert import display_aspect
from motion.video.pixels.reduce import reduce_into

FRAME_SECONDS = STEP_SECONDS / 2  # flow is measured over about this long, at any frame rate
MIN_FPS = 3.0
MAX_ASPECT = 16.0
SHADOW_GREY = 16.0  # above this, grey is taken on a log scale, so that a dim room moves as a lit one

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
    """

    start: float
    end: float
    flow: np.ndarray
    change: np.ndarray
    slow_change: np.ndarray


class _Frame(NamedTuple):
    time: float
    grey: np.ndarray


def measure_steps(
    pictures: Iterable[Picture], settings: StepSettings, backend: Backend = "numba"
) -> Iterator[Step]:
    """Yield each step as soon as its last frame has come. Time without frames has no step.

    Raises:
        ClipError: The footage has too few frames a second.
    """
    method = Farneback(backend=backend, preset="fast")
    frames: list[_Frame] = []
    earlier = deque[np.ndarray](maxlen=max(SLOW_SPANS))
    shape = None
    picture = None
    for picture in pictures:
        if shape is None:
            _refuse_too_slow(picture)
            shape = grid_shape(display_aspect(picture), settings)
        gap = picture.time - frames[-1].time if frames else 0
        if gap < 0 or is_pause(gap, picture.duration):
            frames = []
        if frames and _tick(picture.time, FRAME_SECONDS) == _tick(frames[-1].time, FRAME_SECONDS):
            continue
        frames.append(_reduce(picture, shape))
        if _tick(picture.time, STEP_SECONDS) > _tick(frames[0].time, STEP_SECONDS):
            earlier.append(frames[0].grey)
            yield _measure(frames, earlier, method, settings.size)
            frames = frames[-1:]

    if picture is not None and len(frames) > 1:
        earlier.append(frames[0].grey)
        last = _measure(frames, earlier, method, settings.size)
        yield last._replace(end=picture.time + picture.duration)


def grid_shape(aspect: float, settings: StepSettings) -> tuple[int, int]:
    """Return the height and width that a picture of some width over height is reduced to.

    It just covers the usual picture's. So a wider or a taller picture is taken to show more of the
    scene, and bodies keep their size in two pictures that are put side by side.
    """
    aspect = min(max(aspect, 1 / MAX_ASPECT), MAX_ASPECT)
    usual = settings.aspect or aspect
    usual_height = settings.size / min(usual, 1)
    height = usual_height * max(usual / aspect, 1)
    return round(height), round(height * aspect)


def _refuse_too_slow(picture: Picture) -> None:
    if picture.duration * MIN_FPS > 1.05:
        raise ClipError(
            f"it has {1 / picture.duration:.3g} frames a second, and a timeline needs {MIN_FPS:g}"
        )


def _tick(time: float, period: float) -> int:
    """Count periods. A time that a container has rounded down to milliseconds still counts."""
    return math.floor((time + 0.002) / period)


def _reduce(picture: Picture, shape: tuple[int, int]) -> _Frame:
    """Shrink a frame and brighten its shadows. The last halving keeps fractions of a grey level."""
    height, width = shape
    doubled = np.empty((1, 1, 2 * height, 2 * width), np.uint8)
    reduce_into([picture], "crop", [doubled])
    grey = doubled.reshape(height, 2, width, 2).mean(axis=(1, 3), dtype=np.float32)
    brightened = 255 * np.log1p(grey / SHADOW_GREY) / np.log1p(255 / SHADOW_GREY)
    return _Frame(picture.time, np.rint(brightened).astype(np.uint8))


def _measure(
    frames: list[_Frame], earlier: deque[np.ndarray], method: Farneback, size: int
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
    return Step(start, end, flow, np.mean(changes, axis=0), np.stack(slow_changes))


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
