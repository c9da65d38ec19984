"""A decoded frame, and the limits on those of a clip."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from motion.core.errors import ClipError, NoFramesError

if TYPE_CHECKING:
    import av

    from motion.video.interpolation import Motion

MOST_PIXELS = 8192 * 4352
MOST_FRAMES = 1_000_000
# Seconds. Matroska rounds times to milliseconds.
TIME_TOLERANCE = 0.001
# The heights and widths of common depth, thermal and event cameras.
SENSOR_SIZES = frozenset(
    [
        *[(8, 8), (24, 32), (34, 34), (60, 80), (120, 160), (128, 128), (180, 240), (240, 304)],
        *[(240, 320), (260, 346), (288, 384), (424, 512), (480, 640), (512, 640), (576, 640)],
        *[(480, 848), (720, 1280), (1080, 1920)],
    ]
)


class Picture(NamedTuple):
    """A frame, when it is first shown and for how long, and its pixels' width/height.

    An array is upright, [H, W] or [H, W, 3]. Footage that states no rate has no `duration`.
    One that lies `between` two frames is made when it is reduced, and its `frame` is the nearer.
    """

    frame: "av.VideoFrame | np.ndarray"
    time: float = 0.0
    duration: float = 0.0
    pixel_aspect: float = 1.0
    concealed: bool = False
    scaled: bool = False  # from a sensor's values
    between: "Between | None" = None

    @property
    def surely(self) -> float:
        """A time by which it has begun, though its own was rounded."""
        return self.time + min(TIME_TOLERANCE, self.duration / 2)

    @property
    def shape(self) -> tuple[int, int]:
        frame = self.frame
        return frame.shape[:2] if isinstance(frame, np.ndarray) else (frame.height, frame.width)


Reduced = dict[tuple[int, ...], np.ndarray]  # a grey frame at each of some sizes


@dataclass
class Pair:
    """Two frames in a row. The pictures between them share their `motions`, one for each size.

    Frames that are `close` in time are blended where they lie. `reduced` has each of the two at
    those sizes, and the next pair takes the second's over.
    """

    before: Picture
    after: Picture
    close: bool
    reduced: tuple[Reduced, Reduced]
    motions: dict[tuple[int, ...], "Motion"] = field(default_factory=dict)


class Between(NamedTuple):
    """A moment at a `share` of the time from a pair's first frame to its second."""

    pair: Pair
    share: float


def check_enough(frames: int) -> None:
    if frames < 2:
        raise NoFramesError(f"it has {frames} frame{'' if frames else 's'}, and motion needs two")


def check_limits(pixels: int, frames: float) -> None:
    if pixels > MOST_PIXELS:
        raise ClipError(f"{pixels:,} pixels a frame is past the limit of {MOST_PIXELS:,} (8K)")
    if frames > MOST_FRAMES:
        raise ClipError(f"it is past the limit of {MOST_FRAMES:,} frames; list it in segments")
