"""Compare a person's present motion with what went before."""

from collections import deque

import numpy as np

from motion.timeline.features.present import Movement, shape_features
from motion.timeline.features.scales import root_size, signed_root
from motion.timeline.regions import MIN_AREA, Grid

PATH_SPANS = (2, 4, 8, 16, 32)  # steps, over which the present is compared with the past
EDGE_REACH = 0.25  # from how far away a move towards an edge counts


class Path:
    """Where a person has been in the last few seconds.

    Attributes:
        place: Where they last moved.
    """

    def __init__(self, grid: Grid, place: np.ndarray) -> None:
        self.place = place
        self._grid = grid
        self._places = deque[np.ndarray](maxlen=max(PATH_SPANS) + 1)
        self._velocities = deque[np.ndarray](maxlen=max(PATH_SPANS) + 1)
        self._n_still = 0

    def follow(self, movement: Movement) -> list[float]:
        """Add a step. Tell how far the person has come, and whether they go on or go back."""
        moves = movement.body.area >= MIN_AREA
        self._n_still = 0 if moves else self._n_still + 1
        if moves:
            self.place = movement.body.centre
        self._places.append(self.place)
        self._velocities.append(movement.velocity)

        features = [np.log1p(self._n_still), *self._edge_features(movement.velocity)]
        velocities = np.array(self._velocities)
        for span in PATH_SPANS:
            first = max(len(self._places) - 1 - span, 0)
            covered = self.place - self._places[first]
            earlier_velocity = velocities[first : first + span // 2].mean(axis=0)
            features += [
                root_size(covered),
                signed_root(covered[1]),
                signed_root(covered @ movement.velocity),
                signed_root(earlier_velocity @ movement.velocity),
            ]
        return features

    def _edge_features(self, velocity: np.ndarray) -> list[float]:
        """Tell how far the nearest edge is, and how fast the person moves in from the edges."""
        nearness = np.exp(-self._grid.edge_distances(self.place) / EDGE_REACH)
        inwards = np.concatenate([velocity, -velocity])
        return [self._grid.distance_to_edge(self.place), signed_root(nearness @ inwards)]


class Trail:
    """A motion history image that fades with further motion, and not with time.

    So it keeps the shape that a body last had, for as long as that is still.

    Args:
        fading_area: It fades by a factor of e while so much changes.
    """

    def __init__(self, grid: Grid, fading_area: float) -> None:
        self._grid = grid
        self._fading_area = fading_area
        self._image = np.zeros(grid.places.shape[1], np.float32)
        self._velocity = np.zeros(2)
        self._speed = 0.0

    def follow(self, movement: Movement, place: np.ndarray) -> list[float]:
        """Add a step. Describe the trail, and how the person, who is at `place`, moves in it."""
        old_ground = self._image @ movement.shares
        same_way = self._velocity @ movement.velocity
        kept = float(np.exp(-movement.body.area / self._fading_area))
        self._image = np.maximum(kept * self._image, movement.change)
        self._velocity = kept * self._velocity + (1 - kept) * movement.velocity
        self._speed = kept * self._speed + (1 - kept) * movement.speed

        spread = self._grid.spread(self._image)
        offset = place - spread.centre
        return [
            *shape_features(self._image, spread, self._grid),
            self._grid.distance_to_edge(spread.centre),
            np.hypot(*offset),
            signed_root(offset @ movement.velocity),
            root_size(movement.velocity @ spread.along),
            old_ground,
            signed_root(same_way),
            root_size(self._velocity),
            np.sqrt(self._speed),
        ]
