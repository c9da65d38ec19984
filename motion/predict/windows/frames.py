"""Reduce the frames of a source one by one, as they arrive, to what its streams need."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from motion.predict.windows.activity import MotionDetector
from motion.streams.kinds import Stream
from motion.streams.sample import Shape, frame_shape
from motion.video.picture import Picture
from motion.video.pixels.reduce import reduce_into
from motion.video.pixels.repeats import changed_pixels


@dataclass(slots=True)
class ReducedFrame:
    """One frame of a source, at the size of each stream.

    Attributes:
        time: When it begins, in seconds.
        duration: How long it lasts.
        begun_by: A time by which it has surely begun, however its timestamp was rounded.
        images: For each stream, uint8 [planes, H, W].
        moves: Whether anything has moved in it.
        n_changed_pixels: Since the frame before. Repeated frames are told by this.
        pair_outputs: By a stream's number, what this frame and the one before give, such as their
            flow. It is kept here once computed, for all the windows that need it.
    """

    time: float
    duration: float
    begun_by: float
    images: list[np.ndarray]
    moves: bool
    n_changed_pixels: int
    pair_outputs: dict[int, np.ndarray] = field(default_factory=dict)


def reduce_frames(pictures: Iterator[Picture], streams: Sequence[Stream]) -> Iterator[ReducedFrame]:
    """Yield each picture, reduced for some streams. Streams of one shape share their image."""
    computed_streams = [stream.source for stream in streams]
    framing = computed_streams[0]
    detector = MotionDetector()
    shapes: list[Shape] = []
    previous = None
    for picture in pictures:
        if not shapes:
            shapes = [frame_shape(stream, picture) for stream in computed_streams]
        images = {shape: np.empty(shape, np.uint8) for shape in shapes}
        targets = [image[None] for image in images.values()]
        reduce_into([picture], framing.fit, targets, framing.aspect)

        current = images[shapes[0]]
        if previous is None:
            previous = current
        (n_changed_pixels,) = changed_pixels(np.stack([previous, current]), picture.scaled)
        previous = current
        yield ReducedFrame(
            time=picture.time,
            duration=picture.duration,
            begun_by=picture.begun_by,
            images=[images[shape] for shape in shapes],
            moves=detector.moves(current),
            n_changed_pixels=n_changed_pixels,
        )
