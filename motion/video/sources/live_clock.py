"""Keep the times of a live source's frames running on, where its own clock jumps.

A camera's clock jumps when it is set or corrected. That is told from a stall by our own clock:
after a stall, as much time has passed here as the timestamps say.
"""

import math
import time
from collections import deque

from motion.core.messages import log
from motion.video.picture import Picture, is_pause

MAX_DRIFT = 1e-3  # the share by which a source's clock may be slower than ours
MAX_EARLY_SECONDS = 0.25  # by which a frame may seem to have come before it was filmed
# A parser and a decoder hold frames back, so a stall is felt up to so many frames before its gap.
_HELD_FRAMES = 8


class LiveClock:
    """Mends the times of one unbroken run of frames.

    Args:
        name: What messages call the source.

    Attributes:
        behind: How many seconds later the latest frame came than the most punctual one did.
    """

    def __init__(self, name: str) -> None:
        self.behind = 0.0
        self._name = name
        self._offset = 0.0  # added to the source's times
        self._last: Picture | None = None
        self._min_lag = math.inf  # of our clock over a frame's time
        self._silences = deque[float](maxlen=_HELD_FRAMES)

    def start(self, first: Picture, at: float, arrived: float) -> None:
        """Give the `first` frame the time `at`. It `arrived` then, by `time.monotonic`."""
        self._offset = at - first.time
        self._min_lag = _lag(arrived, at)

    def accept(self, picture: Picture) -> Picture:
        """Return the next frame, whose step from the one before is taken to be true."""
        picture = picture._replace(time=picture.time + self._offset)
        lag = _lag(time.monotonic(), picture.time)
        self._min_lag = min(self._min_lag, lag)
        self.behind = lag - self._min_lag
        self._last = picture
        return picture

    def mend(self, picture: Picture, silence: float, *, restarts: bool = False) -> Picture:
        """Return the next frame. After a jump it follows the one before, or the stall between them.

        Args:
            picture: It has just arrived.
            silence: The longest that the source has kept us waiting since the frame before.
            restarts: Whether it is known to be the first of a new clock.
        """
        self._silences.append(silence)
        if self._last is None:
            return self.accept(picture)
        now = time.monotonic()
        stamped = picture.time + self._offset
        follows = self._last.time + self._last.duration
        goes_back = stamped <= self._last.time
        leaps = stamped - follows > MAX_EARLY_SECONDS
        is_early = self._min_lag - _lag(now, stamped) > MAX_EARLY_SECONDS
        if restarts or goes_back or (leaps and is_early):
            # A frame that is late because we were busy has not stalled.
            stall = min(_lag(now, follows) - self._min_lag, max(self._silences))
            mended = follows + stall if is_pause(stall, picture.duration) else follows
            self._offset = mended - picture.time
            if not restarts and abs(stamped - mended) > MAX_EARLY_SECONDS:
                text = "%s: its clock jumped at %.1f s. Times go on as if it had not."
                log.warning(text, self._name, mended)
        return self.accept(picture)


def _lag(now: float, frame_time: float) -> float:
    return now * (1 - MAX_DRIFT) - frame_time
