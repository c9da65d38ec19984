"""Turn a sensor's values into grey, from the first few frames and the past alone.

So a live stream gets the same frames as its recording. A scale that adapts does so too slowly for
the MHI to see.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice

import numpy as np

from motion.core.errors import ClipError
from motion.video.framing import Framing
from motion.video.picture import Picture
from motion.video.reduce import LUMA, is_deep, values_of

FIRST_FRAMES = 4  # a thermal core may send each frame three times
SLEW = 5.0  # the most grey levels by which adapting moves a still pixel in a frame
NOISE = 5.0  # the most grey levels of noise between two frames: a third of the MHI's delta
PLAY = 1.5  # deviations of that noise, which a thermal pixel may change by unseen
WARM_UP_FRAMES = 100
SAMPLED_PIXELS = 2**15

Scale = Callable[[np.ndarray], np.ndarray]


def in_eight_bits(pictures: Iterator[Picture], framing: Framing) -> Iterator[Picture]:
    """Scale a sensor's frames. A camera's pass, unless they fill little of a deep range."""
    scaling = framing.framing()["scaling"]
    first = list(islice(pictures, 1))
    if not first or (scaling == "auto" and not is_deep(first[0])):
        yield from chain(first, pictures)
        return
    if framing.sensor in ("depth", "thermal"):
        pictures = _warmed_up(chain(first, pictures))
        first = []
    first += islice(pictures, FIRST_FRAMES - len(first))
    if scaling == "auto" and any(map(fills_its_range, first)):
        yield from chain(first, pictures)
        return

    def values(picture: Picture) -> Picture:
        if picture.shape != first[0].shape:
            raise ClipError("its frames change size, so that they have no one scale")
        return values_of(picture, colour=framing.sensor == "camera")

    scale = _scale(framing, [np.asarray(values(picture).frame) for picture in first])
    for picture in map(values, chain(first, pictures)):
        grey = np.rint(scale(np.asarray(picture.frame)).clip(0, 255)).astype(np.uint8)
        yield picture._replace(frame=grey, scaled=True)


def _warmed_up(pictures: Iterator[Picture]) -> Iterator[Picture]:
    """A sensor may start with frames of nothing. A scene that then appears was there all along."""
    blank: list[Picture] = []
    for picture in pictures:
        read = np.nan_to_num(np.asarray(values_of(picture, colour=False).frame)) != 0
        if read.any() or len(blank) == WARM_UP_FRAMES:
            if read.mean() > 0.5:
                blank = [picture._replace(time=each.time) for each in blank]
            blank.append(picture)
            break
        blank.append(picture._replace(frame=blank[0].frame) if blank else picture)
    return chain(blank, pictures)


def fills_its_range(picture: Picture) -> bool:
    """Tell whether the values spread over 8 of the 32 parts of their range."""
    values = np.asarray(values_of(picture, colour=True).frame)
    if values.dtype != np.uint16:
        return False
    frame = picture.frame
    bits = 16 if isinstance(frame, np.ndarray) else frame.format.components[0].bits
    counts = np.bincount((_some(values) // 2 ** (bits - 5)).astype(int).ravel())
    return int(np.count_nonzero(counts > counts.sum() / 500)) >= 8


def _scale(framing: Framing, first: list[np.ndarray]) -> Scale:
    scaling = framing.framing()["scaling"]
    if framing.sensor != "depth":
        play = PLAY * (framing.sensor == "thermal")
        return _fixed(*scaling) if isinstance(scaling, tuple) else RunningScale(first, play)
    from motion.video.depth import EMPTY, HoleFiller, log_depth

    logs = [log_depth(frame) for frame in first]
    filler = HoleFiller(logs)
    if scaling == "log":
        log_scale = LogScale(float(EMPTY), logs)
        return lambda values: log_scale(filler.fill(log_depth(values)))

    def linear(log: np.ndarray) -> np.ndarray:
        return np.exp(np.where(log == EMPTY, -np.inf, log))

    scale = _fixed(*scaling) if isinstance(scaling, tuple) else RunningScale([*map(linear, logs)])

    def scaled(values: np.ndarray) -> np.ndarray:
        log = filler.fill(log_depth(values))
        return np.where(log == EMPTY, 0, scale(linear(log)))

    return scaled


def _fixed(black: float, white: float) -> Scale:
    held = _Held()
    return lambda values: (held(values) - black) * (255 / (white - black))


class _Held:
    """Gives a pixel that is NaN or infinite its last value, or at first the frame's median."""

    def __init__(self) -> None:
        self._last: np.ndarray | None = None

    def __call__(self, values: np.ndarray) -> np.ndarray:
        frame = values.astype(np.float64)
        if not (known := np.isfinite(frame)).all():
            if self._last is None and not known.any():
                return np.zeros_like(frame)
            usual = np.median(frame[known]) if self._last is None else self._last
            frame = np.where(known, frame, usual)
        self._last = frame
        return frame


class RunningScale:
    """Mid-grey follows the scene's level, and what moves spans the rest, as far as noise allows.

    So neither the unit, nor drift, nor a radiator that stands still sets the contrast.
    """

    def __init__(self, first: Sequence[np.ndarray], play: float = 0.0) -> None:
        kind, self._play = first[0].dtype, play
        self._precision = float(np.finfo(kind).eps) if kind.kind == "f" else 0.0
        self._noise = self._reach = 0.0
        self._shown: np.ndarray | None = None
        self._rewind(first)
        self._seen = np.inf
        for frame in first:
            self._watch(self._held(frame))
        self._gain = self._wanted_gain()
        self._rewind(first)

    def _rewind(self, first: Sequence[np.ndarray]) -> None:
        """Start again from the first frame, whose holes the next ones fill."""
        self._held = _Held()
        for frame in reversed(first):
            self._last = _some(self._held(frame))
        self._level, self._seen = float(np.median(self._last)), 0.0

    def __call__(self, values: np.ndarray) -> np.ndarray:
        self._watch(frame := self._held(values))
        offsets = self._last - self._level
        self._level += np.clip(np.median(offsets) / 20, -1 / self._gain, 1 / self._gain)
        room = SLEW / np.clip(np.percentile(np.abs(offsets), 99.5) * self._gain, 1e-9, 127)
        self._gain = np.clip(self._wanted_gain(), self._gain * (1 - room), self._gain * (1 + room))
        grey, play = 128 + (frame - self._level) * self._gain, self._play * self._noise * self._gain
        # Noise has flow, above all in small frames.
        self._shown = grey if self._shown is None else self._shown.clip(grey - play, grey + play)
        return self._shown

    def _watch(self, frame: np.ndarray) -> None:
        last, self._last = self._last, _some(frame)
        change = self._last - last
        drift = float(np.median(change))
        self._level += drift
        if not (change := change - drift).any():
            return
        # Motion inflates both of these, but noise is rough where a moving picture is smooth.
        noise = min(_deviation(change), _deviation(np.diff(change, 4, axis=1)) / 70**0.5)
        self._noise += (noise - self._noise) / (10 if self._noise else 1)
        moved = np.abs(change) > 5 * max(self._noise, self._finest())
        seen = np.percentile(np.abs(self._last[moved] - self._level), 99) if moved.any() else 0.0
        # One frame alone may be noise.
        self._reach, self._seen = max(self._reach * 0.999, min(seen, self._seen)), seen

    def _finest(self) -> float:
        """Return the least change that the values' type can hold."""
        return max(2 * self._precision * abs(self._level), 1e-100) if self._precision else 1.0

    def _wanted_gain(self) -> float:
        reach, least = self._reach, max(self._noise, self._finest()) * 127 / NOISE
        if not reach:  # nothing has moved yet
            reach = float(np.percentile(np.abs(self._last - self._level), 99.5))
            reach = min(reach, 4 * least) if self._noise > self._finest() else reach
        return 127 / max(reach, least)


class LogScale:
    """The nearer, the brighter, by the logarithm: so in any unit. Empty space is black.

    The range starts at that of the first readings, and widens to take in later ones.
    """

    FAR_GREY = 32
    LEAST_RANGE = (-0.24, 0.08)  # about the median, for arms that reach forward

    def __init__(self, empty: float, first: Sequence[np.ndarray]) -> None:
        self._empty = empty
        self._range = self._first_range(np.concatenate([self._readings(x) for x in first]))

    def __call__(self, frame: np.ndarray) -> np.ndarray:
        if not len(readings := self._readings(frame)):
            readings = frame[frame != self._empty]
        if self._range is None:
            self._range = self._first_range(readings)
        if self._range is None or not len(readings):
            return np.zeros_like(frame)
        near, far = self._range
        step, (low, high) = (far - near) * SLEW / 255, np.percentile(readings, [0.5, 99.5])
        near, far = self._range = np.clip(low, near - step, near), np.clip(high, far, far + step)
        grey = self.FAR_GREY + (np.float32(far) - frame) * float(
            (255 - self.FAR_GREY) / (far - near)
        )
        return np.maximum(grey, self.FAR_GREY / 2) * (frame != self._empty)

    def _readings(self, frame: np.ndarray) -> np.ndarray:
        some = _some(frame)
        return some[some != self._empty]

    def _first_range(self, readings: np.ndarray) -> tuple[float, float] | None:
        if not len(readings):
            return None
        low, middle, high = np.percentile(readings, [0.5, 50, 99.5])
        return min(low, middle + self.LEAST_RANGE[0]), max(high, middle + self.LEAST_RANGE[1])


def _some(frame: np.ndarray) -> np.ndarray:
    """Return evenly spaced rows of a frame, in grey."""
    rows = frame[:: max(frame.shape[0] * frame.shape[1] // SAMPLED_PIXELS, 1)]
    return rows @ LUMA if rows.ndim == 3 else rows


def _deviation(values: np.ndarray) -> float:
    """Estimate a standard deviation from the three quarters of the values that are nearest 0."""
    sizes = np.abs(values).ravel()
    kept = max(len(sizes) * 3 // 4, 1)
    return float(np.partition(sizes, kept - 1)[:kept].mean()) / 0.515 if len(sizes) else np.inf
