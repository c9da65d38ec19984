"""Show how far a long job has come."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any

from tqdm import tqdm

from motion.core.timings import Stopwatch

# Seconds between two drawings of a bar.
TERMINAL_PAUSE = 0.2
LOG_PAUSE = 30.0


def progress(items: Iterable[Any] | None, total: int, unit: str = "clip") -> tqdm:
    """Return a progress bar on stderr. A short job shows none.

    Args:
        items: What the bar iterates over. With None, call its `update` after each step.
        total: Their number.
        unit: What one is called. A pass over clips is timed too, for a rehearsal.
    """
    pause = TERMINAL_PAUSE if sys.stderr.isatty() else LOG_PAUSE
    bar = _TimedBar if unit == "clip" else tqdm
    # With a `miniters` that tqdm chooses, its monitor thread redraws slow bars every 10 s.
    return bar(items, total=total, unit=unit, mininterval=pause, delay=pause, miniters=1)


class _TimedBar(tqdm):
    """A bar over clips, which tells a stopwatch of each step."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._stopwatch = Stopwatch()

    def __iter__(self) -> Iterator[Any]:
        """tqdm's own calls `update` only when it is time to draw."""
        with self:
            for item in self.iterable:
                yield item
                self.update()

    def update(self, n: int = 1) -> None:
        self._stopwatch.step(n)
        super().update(n)
