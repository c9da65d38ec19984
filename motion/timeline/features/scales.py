"""Bring features to scales on which small and large motion both show."""

import numpy as np

from motion.timeline.regions import MIN_AREA

SMALL = 0.02  # keeps a ratio calm where its divisor, a length or a speed, is nearly zero


def certainty(area: float) -> float:
    """Return how far to trust a shape or a direction, from 0 to 1. Few pixels tell little."""
    return area / (area + MIN_AREA)


def log_area(area: float) -> float:
    """Return an area on a log scale, on which stillness is nearly 0."""
    return np.log1p(2 * area / MIN_AREA)


def signed_root(value: float) -> float:
    """Return the root of a value's size, with its sign."""
    return np.sign(value) * np.sqrt(abs(value))


def root_size(value: float | np.ndarray) -> float:
    """Return the root of a number's size, or of a vector's length."""
    return np.sum(np.square(value)) ** 0.25
