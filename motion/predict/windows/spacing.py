"""How long a model's windows are, and how far apart. All times are in seconds."""

import math
from typing import NamedTuple, Protocol

MIN_WINDOW_SECONDS = 0.05  # that a user may ask for, as a window or as a stride
DEFAULT_WINDOW_SECONDS = 10.0  # for a model that does not know how long its training clips were
MAX_UNCUT_WINDOWS = 3  # that a video may last and get one answer, however long a training clip was
MAX_UNCUT_BOUT_WINDOWS = 2  # the same for a bout of motion
BOUT_STRIDES_PER_WINDOW = 3
ROUNDING_ERROR = 1e-6


class ClipLengths(Protocol):
    """The median and the greatest length of a model's training clips, where it knows them."""

    @property
    def usual_seconds(self) -> float | None: ...

    @property
    def longest_seconds(self) -> float | None: ...


class WindowSpacing(NamedTuple):
    """Where the windows of some footage lie.

    Attributes:
        window: The length of each.
        stride: The time from the start of one to that of the next.
        max_uncut: Footage that is no longer than this is one window.
    """

    window: float
    stride: float
    max_uncut: float

    def n_ended(self, seconds: float) -> int:
        """Return how many windows end before a time."""
        return math.ceil((seconds - self.window) / self.stride - ROUNDING_ERROR)

    def starts(self, seconds: float) -> list[float]:
        """Return the windows' starts in a video that is cut. The last window ends with it."""
        regular = [number * self.stride for number in range(self.n_ended(seconds))]
        return [*regular, seconds - self.window]


def video_spacing(
    lengths: ClipLengths, window: float | None, stride: float | None
) -> WindowSpacing:
    """Return the spacing for walking a whole video. `window` and `stride` are the user's, or None.

    By default, a video is cut if it is longer than every training clip, or far longer than most.
    """
    if window:
        max_uncut = window
    elif lengths.usual_seconds:
        window = lengths.usual_seconds
        max_uncut = min(lengths.longest_seconds or math.inf, MAX_UNCUT_WINDOWS * window)
    else:
        window = DEFAULT_WINDOW_SECONDS
        max_uncut = window
    return WindowSpacing(window, stride or window, max_uncut)


def bout_spacing(lengths: ClipLengths, window: float | None, stride: float | None) -> WindowSpacing:
    """Return the spacing inside a bout of motion, whose windows overlap by default."""
    video = video_spacing(lengths, window, stride)
    return WindowSpacing(
        window=video.window,
        stride=stride or video.window / BOUT_STRIDES_PER_WINDOW,
        max_uncut=min(video.max_uncut, MAX_UNCUT_BOUT_WINDOWS * video.window),
    )
