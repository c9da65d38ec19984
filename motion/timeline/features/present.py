"""Describe what one person's motion is like in one step."""

from typing import NamedTuple, Self

import numpy as np

from motion.timeline.features.scales import SMALL, certainty, log_area, root_size, signed_root
from motion.timeline.regions import Grid, Spread
from motion.timeline.steps import Step

SPEEDS = (0.15, 0.4, 0.8)  # the area that is faster than each is a feature


class Movement(NamedTuple):
    """One person's part of a step. Its pictures are flat, with P pixels.

    Attributes:
        change: [P], and 0 outside their part.
        slow_change: [spans, P], likewise.
        flow: [2, P], likewise.
        body: The ellipse of `change`.
        shares: [P]. What each pixel counts for in a mean. They sum to the body's `certainty`.
        velocity: The mean flow.
        speed: The mean of its size.
    """

    change: np.ndarray
    slow_change: np.ndarray
    flow: np.ndarray
    body: Spread
    shares: np.ndarray
    velocity: np.ndarray
    speed: float

    @classmethod
    def within(cls, step: Step, own: np.ndarray, grid: Grid) -> Self:
        """Cut the pixels `own` [H, W] out of a step."""
        change = (step.change * own).ravel()
        slow_change = (step.slow_change * own).reshape(len(step.slow_change), -1)
        flow = (step.flow * own).reshape(2, -1)
        body = grid.spread(change)
        shares = change * (certainty(body.area) / max(float(change.sum()), 1e-9))
        speed = float(np.hypot(*flow) @ shares)
        return cls(change, slow_change, flow, body, shares, flow @ shares, speed)


def shape_features(weights: np.ndarray, spread: Spread, grid: Grid) -> list[float]:
    """Describe some weighted pixels: their area and axes, how upright, and how near the edge."""
    trust = certainty(spread.area)
    uprightness = (spread.along[1] ** 2 - 0.5) * (spread.length - spread.width)
    edge_area = grid.area(weights[grid.rim])
    return [
        log_area(spread.area),
        spread.length * trust,
        spread.width * trust,
        uprightness * trust,
        np.sqrt(edge_area / (spread.area + grid.pixel_area)),
    ]


def change_features(movement: Movement, grid: Grid) -> list[float]:
    """Describe what has changed, quickly and slowly, and how sharply."""
    change = movement.change
    features = shape_features(change, movement.body, grid)
    features += [
        log_area(grid.area(change == 1)),
        certainty(movement.body.area) * change.sum() / max(np.count_nonzero(change), 1),
    ]
    for slow_change in movement.slow_change:
        features += shape_features(slow_change, grid.spread(slow_change), grid)
    return features


def speed_features(movement: Movement, grid: Grid) -> list[float]:
    """Describe how fast the body moves, and how much of that is its travel as a whole."""
    speeds = np.hypot(*movement.flow)
    sideways, downwards = movement.velocity
    return [
        np.sqrt(movement.speed),
        (speeds**2 @ movement.shares) ** 0.25,
        np.sqrt(np.abs(speeds - movement.speed) @ movement.shares),
        np.log1p(speeds.max() / SPEEDS[0]),
        log_area(movement.body.area * movement.speed),
        *(log_area(grid.area(speeds > speed)) for speed in SPEEDS),
        root_size(movement.velocity),
        np.hypot(sideways, downwards) / (movement.speed + SMALL),
        root_size(sideways),
        signed_root(downwards),
    ]


def deformation_features(movement: Movement, grid: Grid) -> list[float]:
    """Describe how the body stretches, spins and pivots, along its own axes."""
    body = movement.body
    axes = np.array([body.along, [-body.along[1], body.along[0]]])
    offsets = grid.places - body.centre[:, None]
    weighted_offsets = axes @ offsets * movement.shares
    moments = weighted_offsets @ (axes @ movement.flow).T
    # Where on the body the speed is: at one end for a pivot, and in front for a lunge.
    fast_side = offsets @ (np.hypot(*movement.flow) * movement.shares)
    heading = movement.velocity / (np.hypot(*movement.velocity) + SMALL)
    return [
        *map(root_size, axes @ movement.velocity),
        signed_root(moments[0, 0] / (body.length + SMALL)),
        signed_root(moments[1, 1] / (body.width + SMALL)),
        root_size((moments[0, 1] - moments[1, 0]) / (body.length + SMALL)),
        root_size(fast_side @ body.along),
        signed_root(fast_side @ heading),
    ]


def gradient_features(movement: Movement, flow: np.ndarray) -> list[float]:
    """Describe the divergence, curl and shear of the whole step's flow [2, H, W] on the body."""
    (x_down, y_down), (x_across, y_across) = np.gradient(flow, axis=(1, 2))
    shear = np.hypot(x_across - y_down, x_down + y_across)
    return [
        signed_root((x_across + y_down).ravel() @ movement.shares),
        root_size((y_across - x_down).ravel() @ movement.shares),
        np.sqrt(shear.ravel() @ movement.shares),
    ]
