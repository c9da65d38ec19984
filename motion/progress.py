"""Show how far a long job has come."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

TERMINAL_PAUSE, LOG_PAUSE = 0.2, 30.0  # seconds


def progress(items: Iterable[Any] | None, total: int, unit: str = "clip") -> tqdm:
    """Return a bar on stderr over `items`, or one to `update`. A short job shows none."""
    pause = TERMINAL_PAUSE if sys.stderr.isatty() else LOG_PAUSE
    # With a `miniters` that tqdm chooses, its monitor thread redraws slow bars every 10 s.
    return tqdm(items, total=total, unit=unit, mininterval=pause, delay=pause, miniters=1)
