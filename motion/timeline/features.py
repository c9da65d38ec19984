"""Describe one person's motion in a step. Turning or mirroring the picture changes no feature."""

from collections import deque

import numpy as np

from motion.timeline.regions import Spread, measure_spread, pixel_places
from motion.timeline.steps import Step

# Areas are in square sides of the picture, and speeds in sides a second.
MIN_AREA = 0.001  # less change than this is stillness
SPEEDS = (0.15, 0.4, 0.8)  # the area that is faster than each is a feature
SMALL = 0.02  # keeps a ratio calm where its divisor, a length or a speed, is nearly zero

PATH_SPANS = (2, 4, 8, 16, 32)  # steps, over which the present is compared with the past
# A trail is a motion history image that fades with further motion, and not with time. So it keeps
# the shape that a body last had, for as long as that is still. Each fades by e over such an area.
TRAIL_AREAS = (0.03, 0.17, 0.65)

N_FEATURES = 61


class MotionDescriber:
    """Remembers a person's trails and path, and describes each new step by them.

    Args:
        shape: The height and width of a step's pictures.
        size: The pixels in a side.
    """

    def __init__(self, shape: tuple[int, int], size: int) -> None:
        self._size = size
        self._corner = np.array(shape[::-1]) / size
        self._trails = np.zeros((len(TRAIL_AREAS), *shape), np.float32)
        self._places = deque[np.ndarray](maxlen=max(PATH_SPANS) + 1)
        self._velocities = deque[np.ndarray](maxlen=max(PATH_SPANS) + 1)
        self._n_still = 0

    def describe(self, step: Step, own: np.ndarray) -> np.ndarray:
        """Return `N_FEATURES` numbers for the next step, in whose pixels `own` [H, W] they are."""
        change = step.change * own
        body = measure_spread(change, self._size)
        moves = body.area >= MIN_AREA
        self._n_still = 0 if moves else self._n_still + 1
        self._places.append(body.centre if moves or not self._places else self._places[-1])
        # Few pixels tell little of a shape or a direction, so those shrink to zero with the area.
        certainty = body.area / (body.area + MIN_AREA)
        shares = change.ravel() * (certainty / max(float(change.sum()), 1e-9))
        flow = step.flow.reshape(2, -1)
        self._velocities.append(flow @ shares)

        features = [
            np.log1p(self._n_still),
            *self._shape_features(body),
            *self._flow_features(flow, shares, own, body),
            *self._path_features(),
            *self._trail_features(change, body),
            self._distance_to_edge(self._places[-1]),
            np.sqrt(shares[_is_near_edge(change.shape, self._size)].sum()),
        ]
        for slow_change in step.slow_change:
            features += self._shape_features(measure_spread(slow_change * own, self._size))
        return np.array(features, np.float32)

    def _shape_features(self, spread: Spread) -> list[float]:
        certainty = spread.area / (spread.area + MIN_AREA)
        return [_log_area(spread.area), spread.length * certainty, spread.width * certainty]

    def _flow_features(
        self, flow: np.ndarray, shares: np.ndarray, own: np.ndarray, body: Spread
    ) -> list[float]:
        """Describe flow [2, pixels], of which each pixel counts by its share."""
        speeds = np.hypot(*flow)
        mean_speed = speeds @ shares
        travel = np.hypot(*self._velocities[-1])
        fast_areas = [np.sum(own.ravel() & (speeds > speed)) / self._size**2 for speed in SPEEDS]

        axes = np.array([body.along, [-body.along[1], body.along[0]]])
        offsets = axes @ (pixel_places(own.shape, self._size) - body.centre[:, None])
        turned_flow = axes @ flow
        moments = (offsets * shares) @ turned_flow.T
        lengthening = moments[0, 0] / (body.length + SMALL)
        widening = moments[1, 1] / (body.width + SMALL)
        spin = (moments[0, 1] - moments[1, 0]) / (body.length + SMALL)
        return [
            np.sqrt(mean_speed),
            (speeds**2 @ shares) ** 0.25,
            np.sqrt(travel),
            travel / (mean_speed + SMALL),
            _log_area(body.area * mean_speed),
            *map(_log_area, fast_areas),
            *np.sqrt(np.abs(turned_flow @ shares)),
            _signed_root(lengthening),
            _signed_root(widening),
            np.sqrt(abs(spin)),
        ]

    def _path_features(self) -> list[float]:
        """Tell how far the person has come, and whether they go on, or go back."""
        velocity = self._velocities[-1]
        velocities = np.array(self._velocities)
        features = []
        for span in PATH_SPANS:
            first = max(len(self._places) - 1 - span, 0)
            covered = self._places[-1] - self._places[first]
            earlier_velocity = velocities[first : first + span // 2].mean(axis=0)
            features += [
                np.sqrt(np.hypot(*covered)),
                _signed_root(covered @ velocity),
                _signed_root(earlier_velocity @ velocity),
            ]
        return features

    def _trail_features(self, change: np.ndarray, body: Spread) -> list[float]:
        """Add the step to each trail. Describe its shape, and how the person moves against it."""
        velocity = self._velocities[-1]
        features = []
        for trail, area in zip(self._trails, TRAIL_AREAS, strict=True):
            np.maximum(trail * np.float32(np.exp(-body.area / area)), change, out=trail)
            spread = measure_spread(trail, self._size)
            offset = self._places[-1] - spread.centre
            features += [
                *self._shape_features(spread),
                np.hypot(*offset),
                _signed_root(offset @ velocity),
                np.sqrt(abs(velocity @ spread.along)),
                self._distance_to_edge(spread.centre),
            ]
        return features

    def _distance_to_edge(self, place: np.ndarray) -> float:
        return min(*place, *(self._corner - place), 0.5)


def _is_near_edge(shape: tuple[int, int], size: int) -> np.ndarray:
    margin = size // 16
    near = np.ones(shape, bool)
    near[margin:-margin, margin:-margin] = False
    return near.ravel()


def _log_area(area: float) -> float:
    return np.log1p(2 * area / MIN_AREA)


def _signed_root(value: float) -> float:
    return np.sign(value) * np.sqrt(abs(value))
