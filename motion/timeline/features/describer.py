"""Describe each step of one person."""

import numpy as np

from motion.timeline.features import present
from motion.timeline.features.past import Path, Trail
from motion.timeline.regions import Grid
from motion.timeline.steps import Step

FADING_AREAS = (0.03, 0.17, 0.65, 2.0)  # from a limb's last move to a walk across the picture


class MotionDescriber:
    """Remembers the path and the trails of a person who was first seen at `place`."""

    def __init__(self, grid: Grid, place: np.ndarray) -> None:
        self._grid = grid
        self._path = Path(grid, place)
        self._trails = [Trail(grid, area) for area in FADING_AREAS]

    def describe(self, step: Step, own: np.ndarray) -> np.ndarray:
        """Return `N_FEATURES` numbers for the next step, in whose pixels `own` [H, W] they are."""
        movement = present.Movement.within(step, own, self._grid)
        features = [
            *present.change_features(movement, self._grid),
            *present.speed_features(movement, self._grid),
            *present.deformation_features(movement, self._grid),
            *present.gradient_features(movement, step.flow),
            *self._path.follow(movement),
        ]
        for trail in self._trails:
            features += trail.follow(movement, self._path.place)
        return np.array(features, np.float32)
