"""A thermal camera, in any unit of temperature."""

from pathlib import Path

import numpy as np

from motion.video.arrays.camera_events import is_event_table
from motion.video.logs.frames import FrameLog, open_log
from motion.video.logs.layout import LOG_SUFFIXES, is_thermal_log
from motion.video.pixels.scales import RunningScale, Scale
from motion.video.sensors.base import Reading, Scaling, Sensor

DEAD_BAND = 1.5  # deviations of its noise, by which a pixel may change unseen


class ThermalCamera(Sensor):
    """Its noise is held still, since noise has flow, above all in small frames."""

    name = "thermal"
    title = "a thermal camera"
    is_noisy = True
    starts_blank = True

    def __init__(self, dead_band: float = DEAD_BAND) -> None:
        self._dead_band = dead_band

    def unfiltered(self) -> "ThermalCamera":
        return ThermalCamera(dead_band=0)

    def make_scale(self, scaling: Scaling, first_frames: list[np.ndarray]) -> Scale:
        if scaling == "running":
            return RunningScale(first_frames, self._dead_band)
        return super().make_scale(scaling, first_frames)

    def open(self, path: Path, reading: Reading) -> FrameLog | None:
        if path.suffix.lower() not in LOG_SUFFIXES or path.is_dir():
            return None
        if is_event_table(path) and not is_thermal_log(path):
            return None
        return open_log(path)
