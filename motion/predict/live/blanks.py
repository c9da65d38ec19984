"""Tell a source whose stream is blank from one that only has a faint window."""

from collections import Counter

from motion.core.flaws import Flaw

BLANKS = frozenset({Flaw.BLANK_MHI, Flaw.ZERO_FLOW})
ENOUGH_WINDOWS = 20  # to judge a source that may never end


class BlankWindows:
    """Counts a source's blank windows, among those in which something moves.

    A stream counts as blank only if it is so in every one of them.
    """

    def __init__(self) -> None:
        self._n_windows = 0
        self._n_blank: Counter[Flaw] = Counter()

    def add(self, flaws: frozenset[Flaw]) -> None:
        """Count a window that has these flaws."""
        self._n_windows += 1
        self._n_blank.update(flaws & BLANKS)

    def flaws(self, *, ended: bool) -> set[Flaw]:
        """Return the blanks that all windows share, once the source has `ended` or shown enough."""
        if not ended and self._n_windows < ENOUGH_WINDOWS:
            return set()
        return {flaw for flaw, count in self._n_blank.items() if count == self._n_windows}
