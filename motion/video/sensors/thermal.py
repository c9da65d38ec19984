"""A thermal camera, in any unit of temperature."""

import numpy as np

from motion.video.pixels.scales import RunningScale, Scale
from motion.video.sensors.base import Scaling, Sensor

DEAD_BAND = 1.5  # deviations of its noise, by which a pixel may change unseen


class ThermalCamera(Sensor):
    """Its noise is held still, since noise has flow, above all in small frames."""

    name = "thermal"
    title = "a thermal camera"
    starts_blank = True

    def make_scale(self, scaling: Scaling, first_frames: list[np.ndarray]) -> Scale:
        if scaling == "running":
            return RunningScale(first_frames, DEAD_BAND)
        return super().make_scale(scaling, first_frames)
