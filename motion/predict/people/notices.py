"""Warn as soon as a timeline may miss something, or tell of it too late."""

import math
import time
from collections.abc import Iterable

from motion.core.messages import log
from motion.timeline.labelling import Status
from motion.timeline.segments import CROWDED
from motion.video.sources.base import FrameSource
from motion.video.sources.live_clock import MAX_DRIFT

MIN_APART_SECONDS = 10.0  # between two crowded times, for each to be reported on its own
MAX_DELAY_SECONDS = 5.0
CAUGHT_UP_SECONDS = 1.0


class CrowdingNotice:
    """Says from when and until when the people in a source cannot be told apart."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._crowded_until: float | None = None

    def check(self, now: float, statuses: Iterable[Status]) -> None:
        """Take everyone's status in the step that ends `now`."""
        starts = [s.bout.start for s in statuses if s.bout and s.bout.label == CROWDED]
        if starts:
            if self._crowded_until is None:
                text = "%s is crowded from %.1f s: people cannot be told apart, and may be missed."
                log.warning(text, self._name, min(starts))
            self._crowded_until = now
        elif self._crowded_until is not None and now - self._crowded_until > MIN_APART_SECONDS:
            self.close()

    def close(self) -> None:
        """Say when the latest crowded time ended, unless that has been said."""
        if self._crowded_until is not None:
            log.warning("%s was crowded until %.1f s.", self._name, self._crowded_until)
        self._crowded_until = None


class DelayNotice:
    """Says when a live source's frames are handled late, and when they no longer are."""

    def __init__(self, source: FrameSource) -> None:
        self._source = source
        self._min_lag = math.inf
        self._is_late = False

    def check(self) -> None:
        """Compare the source's latest frame with the clock."""
        source = self._source
        if not source.live:
            return
        lag = (time.monotonic() - source.began) * (1 - MAX_DRIFT) - source.clock
        self._min_lag = min(self._min_lag, lag)
        delay = lag - self._min_lag
        if delay > MAX_DELAY_SECONDS and not self._is_late:
            text = (
                "%s is %.0f s late at %.1f s: this process cannot keep up with it, "
                "or it is sent slower than real time."
            )
            log.warning(text, source.name, delay, source.clock)
            self._is_late = True
        elif delay < CAUGHT_UP_SECONDS and self._is_late:
            log.warning("%s is on time again, at %.1f s.", source.name, source.clock)
            self._is_late = False
