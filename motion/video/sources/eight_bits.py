"""Bring a clip's frames to 8 bits, by its sensor's scale."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from motion.core.errors import ClipError
from motion.video.picture import Picture
from motion.video.pixels.convert import fills_its_range, is_deep, with_raw_values
from motion.video.sensors.base import Reading

FIRST_FRAMES = 4  # from which a scale starts. A thermal core may send each frame three times
MAX_WARM_UP_FRAMES = 100


def to_eight_bits(pictures: Iterator[Picture], reading: Reading) -> Iterator[Picture]:
    """Scale a sensor's frames. A camera's pass, unless they fill little of a deep range."""
    sensor = reading.resolved_sensor
    scaling = reading.resolved_scaling
    first = list(islice(pictures, 1))
    pictures = chain(first, pictures)
    if not first or (scaling == "auto" and not is_deep(first[0])):
        yield from pictures
        return
    pictures = sensor.zero_holes(pictures)
    if sensor.starts_blank:
        pictures = _replace_blank_start(pictures)
    first = list(islice(pictures, FIRST_FRAMES))
    pictures = chain(first, pictures)
    if scaling == "auto" and any(map(fills_its_range, first)):
        yield from pictures
        return

    def with_values(picture: Picture) -> Picture:
        if picture.shape != first[0].shape:
            raise ClipError("its frames change size, so that they have no one scale")
        return with_raw_values(picture, colour=sensor.sees_colour)

    first_frames = [np.asarray(with_values(picture).frame) for picture in first]
    scale = sensor.make_scale(scaling, first_frames)
    for picture in map(with_values, pictures):
        grey = scale(np.asarray(picture.frame)).clip(0, 255)
        yield picture._replace(frame=np.rint(grey).astype(np.uint8), scaled=True)


def _replace_blank_start(pictures: Iterator[Picture]) -> Iterator[Picture]:
    """A sensor may start with frames of nothing. A scene that then appears was there all along."""
    start: list[Picture] = []
    for picture in pictures:
        values = np.asarray(with_raw_values(picture, colour=False).frame)
        is_read = np.nan_to_num(values) != 0
        if is_read.any() or len(start) == MAX_WARM_UP_FRAMES:
            if is_read.mean() > 0.5:
                start = [picture._replace(time=blank.time) for blank in start]
            start.append(picture)
            break
        # Blank frames are all alike, so one in memory stands for all.
        start.append(picture._replace(frame=start[0].frame) if start else picture)
    return chain(start, pictures)
