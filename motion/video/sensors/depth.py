"""A depth camera, in any unit of distance."""

from collections.abc import Iterator, Sequence

import numpy as np

from motion.video.picture import Picture
from motion.video.pixels.scales import MAX_SLEW, Scale, sample_rows
from motion.video.sensors.base import Scaling, Sensor


class DepthCamera(Sensor):
    """Its holes are filled before it is scaled, and empty space is black."""

    name = "depth"
    title = "a depth camera"
    default_scaling = "log"
    has_log_scaling = True
    starts_blank = True

    def zero_holes(self, pictures: Iterator[Picture]) -> Iterator[Picture]:
        from motion.video.pixels.convert import with_raw_values
        from motion.video.pixels.depth_codes import HoleCode

        code = HoleCode()
        for picture in pictures:
            raw = with_raw_values(picture, colour=False)
            yield raw._replace(frame=code.set_to_zero(np.asarray(raw.frame)))

    def make_scale(self, scaling: Scaling, first_frames: list[np.ndarray]) -> Scale:
        from motion.video.pixels.depth_holes import EMPTY, HoleFiller, linear_depth, log_depth

        first_logs = [log_depth(frame) for frame in first_frames]
        filler = HoleFiller(first_logs)
        if scaling == "log":
            log_scale = LogScale(float(EMPTY), first_logs)
            return lambda depth: log_scale(filler.fill(log_depth(depth)))

        linear_scale = super().make_scale(scaling, [linear_depth(log) for log in first_logs])

        def scale(depth: np.ndarray) -> np.ndarray:
            log = filler.fill(log_depth(depth))
            return np.where(log == EMPTY, 0, linear_scale(linear_depth(log)))

        return scale


class LogScale:
    """The nearer, the brighter, by the logarithm: so in any unit. Empty space is black.

    The range starts at that of the first readings, and widens to take in later ones.

    Args:
        empty: The value that stands for no reading.
        first_frames: A clip's first few frames of log depth.
    """

    FAR_GREY = 32
    MIN_RANGE = (-0.24, 0.08)  # about the median, for arms that reach forward

    def __init__(self, empty: float, first_frames: Sequence[np.ndarray]) -> None:
        self._empty = empty
        readings = [self._sample_readings(frame) for frame in first_frames]
        self._range = self._initial_range(np.concatenate(readings))

    def __call__(self, frame: np.ndarray) -> np.ndarray:
        readings = self._sample_readings(frame)
        if not len(readings):
            readings = frame[frame != self._empty]
        if self._range is None:
            self._range = self._initial_range(readings)
        if self._range is None or not len(readings):
            return np.zeros_like(frame)

        near, far = self._range
        max_step = (far - near) * MAX_SLEW / 255
        low, high = np.percentile(readings, [0.5, 99.5])
        near = np.clip(low, near - max_step, near)
        far = np.clip(high, far, far + max_step)
        self._range = near, far

        gain = float((255 - self.FAR_GREY) / (far - near))
        grey = self.FAR_GREY + (np.float32(far) - frame) * gain
        return np.maximum(grey, self.FAR_GREY / 2) * (frame != self._empty)

    def _sample_readings(self, frame: np.ndarray) -> np.ndarray:
        rows = sample_rows(frame)
        return rows[rows != self._empty]

    def _initial_range(self, readings: np.ndarray) -> tuple[float, float] | None:
        if not len(readings):
            return None
        low, median, high = np.percentile(readings, [0.5, 50, 99.5])
        return min(low, median + self.MIN_RANGE[0]), max(high, median + self.MIN_RANGE[1])
