"""A decoded frame, and the limits on the frames of a clip."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from motion.core.errors import ClipError, NoFramesError

if TYPE_CHECKING:
    import av

    from motion.video.interpolation import Interpolator

MAX_PIXELS = 8192 * 4352
MAX_FRAMES = 1_000_000
MAX_GAP = 1.0  # seconds without frames, beyond which nothing is known of what happened
TIME_TOLERANCE = 0.001  # seconds, since Matroska rounds times to milliseconds
LUMA = np.array([0.299, 0.587, 0.114])  # BT.601's weights of red, green and blue
# The heights and widths of common depth, thermal and event cameras.
SENSOR_SIZES = frozenset(
    [
        *[(8, 8), (24, 32), (34, 34), (60, 80), (120, 160), (128, 128), (180, 240), (240, 304)],
        *[(240, 320), (260, 346), (288, 384), (424, 512), (480, 640), (512, 640), (576, 640)],
        *[(480, 848), (720, 1280), (1080, 1920)],
    ]
)


class Steps(Enum):
    """What is known of the steps in time between some footage's frames."""

    STATED = auto()  # by a header or a setting, which may be wrong
    EVEN = auto()  # all were measured, and are alike but for jitter and lost frames
    UNEVEN = auto()  # all were measured, and are not


class Crop(NamedTuple):
    """How many pixels are hidden at each side of a frame, before it is turned upright."""

    left: int
    right: int
    top: int
    bottom: int


NO_CROP = Crop(0, 0, 0, 0)


class Picture(NamedTuple):
    """A frame with its time.

    Attributes:
        frame: As FFmpeg decoded it, or an upright array [H, W] or [H, W, 3].
        time: When it is first shown, in seconds.
        duration: For how many seconds it is shown. It is 0 in footage that states no rate.
        pixel_aspect: The width of a pixel over its height.
        concealed: Whether the decoder made some of it up, after damage.
        scaled: Whether its grey levels were scaled from a sensor's values.
        between: Where it lies between two real frames, if it is to be interpolated. That is done
            once it is reduced, and until then `frame` is the nearer of the two.
        crop: What its container hides of a decoded frame.
    """

    frame: "av.VideoFrame | np.ndarray"
    time: float = 0.0
    duration: float = 0.0
    pixel_aspect: float = 1.0
    concealed: bool = False
    scaled: bool = False
    between: "InBetween | None" = None
    crop: Crop = NO_CROP

    @property
    def begun_by(self) -> float:
        """A time by which it has surely begun, though its own time was rounded."""
        return self.time + min(TIME_TOLERANCE, self.duration / 2)

    @property
    def shape(self) -> tuple[int, int]:
        """Its height and width, as it was decoded."""
        if isinstance(self.frame, np.ndarray):
            return self.frame.shape[:2]
        return self.frame.height, self.frame.width


FramesBySize = dict[tuple[int, ...], np.ndarray]  # one grey frame, reduced to each of some sizes


@dataclass
class FramePair:
    """Two real frames in a row, and the work that the pictures between them share.

    Attributes:
        close: Whether they are so near in time that they are blended without flow.
        reduced: Each of the two at the sizes that were needed. The next pair takes the second's.
        interpolators: One for each of those sizes, unless they are close.
    """

    before: Picture
    after: Picture
    close: bool
    reduced: tuple[FramesBySize, FramesBySize]
    interpolators: dict[tuple[int, ...], "Interpolator"] = field(default_factory=dict)


class InBetween(NamedTuple):
    """A moment at a `share` of the time from a pair's first frame to its second."""

    pair: FramePair
    share: float


def is_pause(gap: float, period: float) -> bool:
    """Tell whether two frames are so many seconds apart that nothing may be made up between."""
    return gap > max(MAX_GAP, 2 * period)


def check_enough_frames(n_frames: int) -> None:
    """Raise `NoFramesError` unless there are the two frames that motion needs."""
    if n_frames < 2:
        noun = "frame" if n_frames == 1 else "frames"
        raise NoFramesError(f"it has {n_frames} {noun}, and motion needs two")


def check_pixel_limit(n_pixels: int) -> None:
    """Raise `ClipError` if a frame of so many pixels is too large."""
    if n_pixels > MAX_PIXELS:
        raise ClipError(f"{n_pixels:,} pixels a frame is past the limit of {MAX_PIXELS:,} (8K)")


def check_frame_limit(n_frames: float) -> None:
    """Raise `ClipError` if a clip of so many frames is too long."""
    if n_frames > MAX_FRAMES:
        raise ClipError(f"it is past the limit of {MAX_FRAMES:,} frames; list it in segments")
