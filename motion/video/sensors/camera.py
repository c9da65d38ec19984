"""An ordinary camera."""

from motion.video.sensors.base import Sensor


class Camera(Sensor):
    """Its pictures pass as they are, unless they fill little of a range deeper than 8 bits."""

    name = "camera"
    title = "an ordinary camera"
    default_scaling = "auto"
    sees_colour = True
