"""Tell a source whose stream is blank from one that has a faint window."""

from collections import Counter

from motion.core.flaws import Flaw

BLANKS = frozenset({Flaw.BLANK_MHI, Flaw.ZERO_FLOW})
ENOUGH_WINDOWS = 20  # to speak of a source that may never end


class BlankWindows:
    """A stream counts as blank only if it is so in every window in which something moves."""

    def __init__(self) -> None:
        self._windows, self._blank = 0, Counter[Flaw]()

    def add(self, flaws: set[Flaw]) -> None:
        """Count a window that has these flaws."""
        self._windows += 1
        self._blank.update(flaws & BLANKS)

    def flaws(self, *, ended: bool) -> set[Flaw]:
        """Return the flaws that all windows share, once the source has `ended` or shown enough."""
        if not ended and self._windows < ENOUGH_WINDOWS:
            return set()
        return {flaw for flaw, count in self._blank.items() if count == self._windows}
