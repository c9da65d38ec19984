"""Scales, which turn a sensor's values into grey from the first few frames and the past alone.

So a live stream gets the same frames as its recording. A scale that adapts does so too slowly for
the MHI to see.
"""

from collections.abc import Callable, Sequence

import numpy as np

from motion.video.picture import LUMA

MAX_SLEW = 5.0  # grey levels by which adapting may move a still pixel in a frame
MAX_NOISE = 5.0  # grey levels of noise between two frames: a third of the MHI's delta
SAMPLED_PIXELS = 2**15

MOTION_DEVIATIONS = 5  # a pixel has moved if it changes by this many deviations of the noise
AMPLITUDE_DECAY = 0.999  # a frame, so that contrast returns slowly after a large movement
LEVEL_FRAMES = 20  # the level follows the scene's median over about so many frames
NOISE_FRAMES = 10  # and the estimate of the noise over so many
# A fourth difference has the weights 1, -4, 6, -4, 1. It multiplies the variance of white noise by
# the sum of their squares, which is C(8, 4) = 70.
FOURTH_DIFFERENCE_GAIN = 70**0.5
# The mean size of the three quarters of standard normal values that are nearest 0.
TRIMMED_NORMAL_MEAN = 0.515

# Takes each frame of one clip in turn, and returns its grey levels, not yet rounded or clipped.
Scale = Callable[[np.ndarray], np.ndarray]


class FixedScale:
    """Maps the values from `black` to `white` onto 0 to 255."""

    def __init__(self, black: float, white: float) -> None:
        self._black = black
        self._gain = 255 / (white - black)
        self._repair = _DeadPixelRepair()

    def __call__(self, values: np.ndarray) -> np.ndarray:
        return (self._repair(values) - self._black) * self._gain


class RunningScale:
    """Mid-grey follows the scene's level, and what moves spans the rest, as far as noise allows.

    So neither the unit, nor drift, nor a radiator that stands still sets the contrast.

    Args:
        first_frames: A clip's first few, from which the first gain is set.
        dead_band: Deviations of the noise, by which a pixel may change unseen.
    """

    def __init__(self, first_frames: Sequence[np.ndarray], dead_band: float = 0.0) -> None:
        dtype = first_frames[0].dtype
        self._dead_band = dead_band
        self._precision = float(np.finfo(dtype).eps) if dtype.kind == "f" else 0.0
        self._noise = 0.0  # a deviation, between two frames
        self._amplitude = 0.0  # how far from the level the values of moving things lie
        self._grey: np.ndarray | None = None

        self._rewind(first_frames)
        self._last_amplitude = np.inf
        for frame in first_frames:
            self._measure(self._repair(frame))
        self._gain = self._target_gain()
        self._rewind(first_frames)

    def __call__(self, values: np.ndarray) -> np.ndarray:
        frame = self._repair(values)
        self._measure(frame)
        self._adapt()
        grey = 128 + (frame - self._level) * self._gain
        if self._grey is not None:
            slack = self._dead_band * self._noise * self._gain
            grey = self._grey.clip(grey - slack, grey + slack)
        self._grey = grey
        return grey

    def _rewind(self, first_frames: Sequence[np.ndarray]) -> None:
        """Start again from the first frame, whose dead pixels the next ones fill."""
        self._repair = _DeadPixelRepair()
        for frame in reversed(first_frames):
            self._rows = sample_rows(self._repair(frame))
        self._level = float(np.median(self._rows))
        self._last_amplitude = 0.0

    def _measure(self, frame: np.ndarray) -> None:
        """Follow the drift, the noise and the amplitude from the last frame to this one."""
        previous_rows = self._rows
        self._rows = sample_rows(frame)
        change = self._rows - previous_rows
        drift = float(np.median(change))
        self._level += drift
        change = change - drift
        if not change.any():
            return

        # Motion inflates both of these, but noise is rough where a moving picture is smooth.
        roughness = _robust_deviation(np.diff(change, 4, axis=1)) / FOURTH_DIFFERENCE_GAIN
        noise = min(_robust_deviation(change), roughness)
        self._noise += (noise - self._noise) / (NOISE_FRAMES if self._noise else 1)

        moved = np.abs(change) > MOTION_DEVIATIONS * max(self._noise, self._resolution())
        amplitude = 0.0
        if moved.any():
            amplitude = np.percentile(np.abs(self._rows[moved] - self._level), 99)
        confirmed = min(amplitude, self._last_amplitude)  # one frame alone may be noise
        self._amplitude = max(self._amplitude * AMPLITUDE_DECAY, confirmed)
        self._last_amplitude = amplitude

    def _adapt(self) -> None:
        """Move the level and the gain towards the scene's, by no more than `MAX_SLEW` shows."""
        offsets = self._rows - self._level
        one_grey_level = 1 / self._gain
        self._level += np.clip(np.median(offsets) / LEVEL_FRAMES, -one_grey_level, one_grey_level)
        furthest_grey = np.percentile(np.abs(offsets), 99.5) * self._gain
        max_change = MAX_SLEW / np.clip(furthest_grey, 1e-9, 127)
        lowest = self._gain * (1 - max_change)
        highest = self._gain * (1 + max_change)
        self._gain = np.clip(self._target_gain(), lowest, highest)

    def _resolution(self) -> float:
        """Return the least change that the values' type can hold."""
        if not self._precision:
            return 1.0
        return max(2 * self._precision * abs(self._level), 1e-100)

    def _target_gain(self) -> float:
        min_amplitude = max(self._noise, self._resolution()) * 127 / MAX_NOISE
        amplitude = self._amplitude
        if not amplitude:  # nothing has moved yet
            amplitude = float(np.percentile(np.abs(self._rows - self._level), 99.5))
            if self._noise > self._resolution():
                amplitude = min(amplitude, 4 * min_amplitude)
        return 127 / max(amplitude, min_amplitude)


class _DeadPixelRepair:
    """Gives a pixel that is NaN or infinite its last value, or at first the frame's median."""

    def __init__(self) -> None:
        self._last: np.ndarray | None = None

    def __call__(self, values: np.ndarray) -> np.ndarray:
        frame = values.astype(np.float64)
        is_finite = np.isfinite(frame)
        if not is_finite.all():
            if self._last is None and not is_finite.any():
                return np.zeros_like(frame)
            filling = np.median(frame[is_finite]) if self._last is None else self._last
            frame = np.where(is_finite, frame, filling)
        self._last = frame
        return frame


def sample_rows(frame: np.ndarray) -> np.ndarray:
    """Return evenly spaced rows of a frame [H, W] or [H, W, 3], in grey."""
    stride = max(frame.shape[0] * frame.shape[1] // SAMPLED_PIXELS, 1)
    rows = frame[::stride]
    return rows @ LUMA if rows.ndim == 3 else rows


def _robust_deviation(values: np.ndarray) -> float:
    """Estimate a standard deviation from the three quarters of the values that are nearest 0."""
    sizes = np.abs(values).ravel()
    if not len(sizes):
        return np.inf
    n_kept = max(len(sizes) * 3 // 4, 1)
    return float(np.partition(sizes, n_kept - 1)[:n_kept].mean()) / TRIMMED_NORMAL_MEAN
