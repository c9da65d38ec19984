"""Refuse the footage for which a model's answer would mean nothing."""

from collections.abc import Iterator
from itertools import chain, islice

from motion.core.errors import ClipError
from motion.video.content import FIRST_FRAMES, classify_content
from motion.video.framing import Content, Framing
from motion.video.picture import Picture
from motion.video.pixels.convert import display_aspect
from motion.video.sensors.base import Sensor

SHAPE_MARGIN = 1.15  # by which a picture may be wider or narrower than any in training
CONTENT_DESCRIPTIONS = {
    "colour": "an ordinary camera's colour pictures",
    "grey": "pictures, as an ordinary camera gives them",
    "readings": "raw values, as a depth or thermal sensor gives them",
}


def require_known_sensor(pictures: Iterator[Picture], framing: Framing) -> Iterator[Picture]:
    """Pass decoded frames on. Raise `ClipError` if they are not of a model's own sensor."""
    trained_on = framing.footage.content if framing.footage else None
    refused = refused_contents(framing.resolved_sensor, trained_on)
    for picture in islice(pictures, FIRST_FRAMES if refused else 0):
        content = classify_content(picture, framing.resolved_sensor)
        if content and content in refused:
            training = _describe_training(framing.resolved_sensor, trained_on)
            raise ClipError(f"it holds {CONTENT_DESCRIPTIONS[content]}, but {training}")
        yield picture
        if content:
            break
    yield from pictures


def require_known_sensor_and_shape(
    pictures: Iterator[Picture], framing: Framing
) -> Iterator[Picture]:
    """Refuse other shapes of picture too, for a model that knows a body only at its usual size."""
    pictures = require_known_sensor(pictures, framing)
    first = list(islice(pictures, 1))
    # An event camera's frames may be sized by the events' own reach, so their shape says nothing.
    if (
        first
        and framing.footage
        and framing.footage.aspects
        and framing.resolved_sensor.records_frames
    ):
        narrowest, widest = framing.footage.aspects
        aspect = display_aspect(first[0])
        if not narrowest / SHAPE_MARGIN <= aspect <= widest * SHAPE_MARGIN:
            known = f"{narrowest:g}" if narrowest == widest else f"{narrowest:g} to {widest:g}"
            raise ClipError(
                f"its width is {aspect:.3g} times its height, but the model knows only {known}. "
                "Crop or pad it to that, train on this shape too, or use a descriptors model"
            )
    yield from chain(first, pictures)


def refused_contents(sensor: Sensor, trained_on: Content | None) -> set[Content]:
    """Return what cannot go with footage of this sensor and content.

    Models of earlier releases record no content, but a depth or thermal one still sees no colours.
    """
    if trained_on == "readings":
        return {"colour", "grey"}
    if sensor.sees_colour:
        return {"readings"} if trained_on else set()
    return set() if trained_on == "colour" else {"colour"}


def _describe_training(sensor: Sensor, trained_on: Content | None) -> str:
    if sensor.sees_colour and trained_on != "readings":
        return "the model was trained on an ordinary camera's. If it is one's, save it in 8 bits"
    device = "a sensor" if sensor.sees_colour else sensor.title
    what = "raw values" if trained_on == "readings" else "footage"
    return f"the model was trained on {device}'s {what}"
