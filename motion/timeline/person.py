"""One person who is followed. Places and lengths are in shorter sides of the picture."""

from typing import NamedTuple

import numpy as np

from motion.timeline.features.describer import MotionDescriber
from motion.timeline.regions import MIN_AREA, Grid, Region, box_around
from motion.timeline.segments import Box
from motion.timeline.settings import STEP_SECONDS
from motion.timeline.steps import Step

PAUSE_STEPS = round(6 / STEP_SECONDS)  # of stillness, after which a person has paused
MIN_MOVING_STEPS = round(3 / STEP_SECONDS)  # what has moved for less may be a limb or a shadow
MAX_FLASH_STEPS = 2  # so little motion after a pause may be a change of the light

REACH = 2.4  # times their radius, within which motion is a person's own
MIN_RADIUS = 0.08
MIN_RADIUS_PIXELS = 1.9  # likewise, in the pixels of a sensor that has very few
SHRINKING = 0.995  # of their radius and their area, in each step of full motion
ANCHOR_AREA = 0.02  # a step with this much change moves a person's anchor half way to it
EDGE_DISTANCE = 0.1  # whoever stops this near the picture's edge may have left


class PersonStep(NamedTuple):
    """One person in one step.

    Attributes:
        person: Their number, from 1.
        features: What `MotionDescriber` gives, or None once they have paused, or are `hidden`.
        area: How much of the picture they have changed in this step, in square sides.
        hidden: Whether their motion cannot be told from another's, who is given all of it.
            Only a `Crowd` is hidden and yet `moves`.
        may_have_left: Whether their motion has ended at the picture's edge.
        box: Where they last moved.
    """

    person: int
    features: np.ndarray | None
    area: float
    hidden: bool
    may_have_left: bool
    box: Box

    @property
    def moves(self) -> bool:
        """Whether they have moved in this step."""
        return self.area >= MIN_AREA


class _Pause(NamedTuple):
    """A person's `anchor` and `n_moving` while they paused."""

    anchor: np.ndarray
    n_moving: int


class Person:
    """Where somebody is, and how large. They were first seen as the region `first`.

    Attributes:
        number: As `PersonStep.person`.
        anchor: Their middle. A small movement, such as a foot's, shifts it little.
        area: The most that they have lately changed in a step.
        n_moving: The steps in which they have moved.
        n_still: The steps since the last of those.
        hidden: As in `PersonStep`.
    """

    def __init__(self, number: int, first: Region, grid: Grid) -> None:
        self.number = number
        self.n_moving = 0
        self.n_still = 0
        self.hidden = False
        self._min_radius = max(MIN_RADIUS, MIN_RADIUS_PIXELS * grid.resolution)
        self.narrow_to(first)
        self._grid = grid
        self._describer = MotionDescriber(grid, self.anchor)
        self._box = box_around(first.mask)
        self._last_pause: _Pause | None = None

    @property
    def is_established(self) -> bool:
        """Whether they have moved for long enough to be surely someone."""
        return self.n_moving >= MIN_MOVING_STEPS

    @property
    def has_paused(self) -> bool:
        """Whether they have been still for so long that further steps tell nothing new."""
        return self.n_still > PAUSE_STEPS

    @property
    def may_have_left(self) -> bool:
        """Whether their motion has ended at the picture's edge."""
        return self.n_still > 0 and self._grid.distance_to_edge(self.anchor) < EDGE_DISTANCE

    def distance(self, places: np.ndarray) -> np.ndarray:
        """Return how far away places [..., 2] are, in shares of their reach."""
        return np.linalg.norm(places - self.anchor, axis=-1) / (REACH * self._radius)

    def narrow_to(self, region: Region) -> None:
        """Take one region for all of them."""
        self.anchor = region.spread.centre
        self.area = region.spread.area
        self._radius = max(region.spread.length, self._min_radius)

    def follow(self, step: Step, own: np.ndarray) -> PersonStep:
        """Take the next step, of which the pixels `own` [H, W] are theirs."""
        change = step.change * own
        body = self._grid.spread(change)
        if body.area >= MIN_AREA:
            self.n_moving += 1
            self.n_still = 0
            pull = body.area / (body.area + ANCHOR_AREA)
            self.anchor = self.anchor + pull * (body.centre - self.anchor)
            kept = SHRINKING**pull  # a fidgeting sleeper is no smaller for it
            self.area = max(self.area * kept, body.area)
            self._radius = max(self._radius * kept, body.length * pull, self._min_radius)
            self._box = box_around(change > 0)
        else:
            self.n_still += 1
            self._undo_flash()
        if self.has_paused:
            self._last_pause = _Pause(self.anchor, self.n_moving)

        features = None
        if not self.has_paused and not self.hidden:
            features = self._describer.describe(step, own)
        return PersonStep(
            self.number, features, body.area, self.hidden, self.may_have_left, self._box
        )

    def _undo_flash(self) -> None:
        """Put them back where they paused, or a lamp would draw whoever has left into the room."""
        pause = self._last_pause
        if pause and self.n_moving - pause.n_moving <= MAX_FLASH_STEPS:
            self.anchor = pause.anchor
