"""Refuse the footage for which a model's answer would mean nothing."""

from collections.abc import Iterator
from itertools import chain, islice

from motion.core.errors import ClipError
from motion.video.content import FIRST_FRAMES, content_of
from motion.video.framing import Content, Framing, Sensor
from motion.video.picture import Picture
from motion.video.reduce import shown_aspect

SHAPE_MARGIN = 1.15  # by which a picture may be wider or narrower than any in training
FOUND = {
    "colour": "an ordinary camera's colour pictures",
    "grey": "pictures, as an ordinary camera gives them",
    "readings": "raw values, as a depth or thermal sensor gives them",
}
_SENSORS = {"depth": "a depth", "thermal": "a thermal", "events": "an event"}


def of_known_sensor(pictures: Iterator[Picture], framing: Framing) -> Iterator[Picture]:
    """Yield decoded frames. Raise `ClipError` if they are not of the sensor that a model knows."""
    trained_on = framing.footage.content if framing.footage else None
    refused = refused_contents(framing.sensor, trained_on)
    for picture in islice(pictures, FIRST_FRAMES if refused else 0):
        found = content_of(picture, framing.sensor)
        if found and found in refused:
            raise ClipError(f"it holds {FOUND[found]}, but {_training(framing, trained_on)}")
        yield picture
        if found:
            break
    yield from pictures


def of_known_sensor_and_shape(pictures: Iterator[Picture], framing: Framing) -> Iterator[Picture]:
    """Do as `of_known_sensor` does, for a model that knows a body only at its usual size."""
    pictures = of_known_sensor(pictures, framing)
    first = list(islice(pictures, 1))
    # An event camera's frames may be sized by the events' own reach.
    if first and framing.footage and framing.footage.aspects and framing.sensor != "events":
        narrowest, widest = framing.footage.aspects
        aspect = shown_aspect(first[0])
        if not narrowest / SHAPE_MARGIN <= aspect <= widest * SHAPE_MARGIN:
            known = f"{narrowest:g}" if narrowest == widest else f"{narrowest:g} to {widest:g}"
            raise ClipError(
                f"its width is {aspect:.3g} times its height, but the model knows only {known}. "
                "Crop or pad it to that, train on this shape too, or use a descriptors model"
            )
    yield from chain(first, pictures)


def refused_contents(sensor: Sensor, trained_on: Content | None) -> set[Content]:
    """Models of earlier releases record no content, but a sensor's still sees no colours."""
    if trained_on == "readings":
        return {"colour", "grey"}
    if sensor == "camera":
        return {"readings"} if trained_on else set()
    return set() if trained_on == "colour" else {"colour"}


def _training(framing: Framing, trained_on: Content | None) -> str:
    if framing.sensor == "camera" and trained_on != "readings":
        return "the model was trained on an ordinary camera's. If it is one's, save it in 8 bits"
    camera = f"{_SENSORS[framing.sensor]} camera" if framing.sensor in _SENSORS else "a sensor"
    what = "raw values" if trained_on == "readings" else "footage"
    return f"the model was trained on {camera}'s {what}"
