"""Decide when a class has begun, from a score that is known at once."""

REARM_SECONDS = 3.0  # for which a score must stay low, before the same class can alert again


class AlertTrigger:
    """Fires once each time that one class's score reaches a threshold."""

    def __init__(self, threshold: float) -> None:
        self._threshold = threshold
        self._last_high: float | None = None

    def fires(self, time: float, score: float) -> bool:
        """Take the score at the next time, in seconds, and tell whether an alert is due."""
        if score < self._threshold:
            return False
        is_new = self._last_high is None or time - self._last_high > REARM_SECONDS
        self._last_high = time
        return is_new
