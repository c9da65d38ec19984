"""Tell whose each moving region is. Places and lengths are in shorter sides of the picture."""

from typing import NamedTuple

import numpy as np

from motion.timeline.features import MIN_AREA, MotionDescriber
from motion.timeline.regions import Region, find_regions, measure_spread, pixel_places
from motion.timeline.segments import Box
from motion.timeline.settings import STEP_SECONDS
from motion.timeline.steps import Step

MAX_PEOPLE = 8
PAUSE_STEPS = round(4 / STEP_SECONDS)  # of stillness, after which a person has paused

MIN_NEW_AREA = 0.003  # of a region that is to be a new person, for two steps running
MIN_NEW_SHARE = 0.25
REACH = 2.4  # radii, within which a region is a person's own
MIN_RADIUS = 0.08
RADIUS_DECAY = 0.995  # for each step with motion
ANCHOR_AREA = 0.02  # a step with this much change moves a person's anchor half way to it
TOUCHING = 0.4  # of their reach, within which two people cannot be told apart
MIN_STEPS_APART = round(3 / STEP_SECONDS)  # of motion, without which a "person" was only a limb
EDGE = 0.1  # whoever stops this near the picture's edge may have left


class PersonStep(NamedTuple):
    """One person in one step.

    Attributes:
        person: Their number, from 1.
        features: What `MotionDescriber` gives, or None once they have paused, or are `hidden`.
        moves: Whether they have moved in this step.
        hidden: Whether their motion cannot be told from another's, who is given all of it.
        box: Where they last moved.
    """

    person: int
    features: np.ndarray | None
    moves: bool
    hidden: bool
    box: Box


class Scene(NamedTuple):
    """Everyone who is followed from `start` to `end` seconds. Whoever is missing has gone."""

    start: float
    end: float
    people: list[PersonStep]


class _Person:
    """Where somebody is, and how large."""

    def __init__(self, number: int, first: Region, size: int) -> None:
        self.number = number
        self.anchor = first.spread.centre
        self.radius = max(first.spread.length, MIN_RADIUS)
        self.area = first.spread.area
        self.n_moving = 0  # steps in all
        self.n_still = 0  # steps since the last that moved
        self.hidden = False
        self._size = size
        self._describer = MotionDescriber(first.mask.shape, size)
        self._box = _box_around(first.mask)

    def distance(self, place: np.ndarray) -> float:
        """Return how far away a place is, in shares of their reach."""
        return float(np.hypot(*(place - self.anchor))) / (REACH * self.radius)

    def take(self, step: Step, own: np.ndarray) -> PersonStep:
        """Follow a step, in whose pixels `own` [H, W] they are."""
        change = step.change * own
        body = measure_spread(change, self._size)
        moves = body.area >= MIN_AREA
        if moves:
            self.n_moving += 1
            self.n_still = 0
            pull = body.area / (body.area + ANCHOR_AREA)
            self.anchor = self.anchor + pull * (body.centre - self.anchor)
            self.radius = max(self.radius * RADIUS_DECAY, body.length * pull, MIN_RADIUS)
            self.area = max(self.area * RADIUS_DECAY, body.area)
            self._box = _box_around(change > 0)
        else:
            self.n_still += 1

        features = None
        if self.n_still <= PAUSE_STEPS and not self.hidden:
            features = self._describer.describe(step, own)
        return PersonStep(self.number, features, moves, self.hidden, self._box)


class Tracker:
    """Follows the people in one source. A person is motion that is well apart from all other.

    Args:
        size: The pixels in a side.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._shape: tuple[int, ...] = ()
        self._people: list[_Person] = []
        self._unclaimed: list[Region] = []  # of the step before

    def follow(self, step: Step) -> Scene:
        """Share the next step's motion out among the people, and describe each one's."""
        if step.change.shape != self._shape:  # a camera came back with another picture
            self._shape = step.change.shape
            self._people = []
            self._unclaimed = []
            return Scene(step.start, step.end, [])

        owners = self._claim(find_regions(step, self._size))
        people = [person.take(step, owners == person.number) for person in self._people]
        self._find_hidden()
        return Scene(step.start, step.end, people)

    def _claim(self, regions: list[Region]) -> np.ndarray:
        """Return the number of the person whose each pixel is, or 0."""
        owners = self._nearest_people()
        busy: set[int] = set()
        unclaimed = []
        for region in regions:
            owner = self._person_near(region) or self._newcomer(region, busy)
            owners[region.mask] = owner.number if owner else 0
            if owner and region.spread.area >= MIN_AREA:
                busy.add(owner.number)
            elif region.spread.area >= MIN_NEW_AREA:
                unclaimed.append(region)
        self._unclaimed = unclaimed
        return owners

    def _nearest_people(self) -> np.ndarray:
        """Give each pixel to the nearest person who can reach it, since flow outruns change."""
        places = pixel_places(self._shape, self._size)
        owners = np.zeros(places.shape[1], int)
        nearest = np.ones(places.shape[1])
        for person in self._visible():
            distances = np.hypot(*(places - person.anchor[:, None])) / (REACH * person.radius)
            owners[distances < nearest] = person.number
            nearest = np.minimum(nearest, distances)
        return owners.reshape(self._shape)

    def _visible(self) -> list[_Person]:
        return [person for person in self._people if not person.hidden]

    def _person_near(self, region: Region) -> _Person | None:
        centre = region.spread.centre
        nearest = min(self._visible(), key=lambda person: person.distance(centre), default=None)
        return nearest if nearest and nearest.distance(centre) < 1 else None

    def _newcomer(self, region: Region, busy: set[int]) -> _Person | None:
        """Return whose a region is that is far from everyone, if it is more than a flicker."""
        has_lasted = any((region.mask & before.mask).any() for before in self._unclaimed)
        if region.spread.area < MIN_NEW_AREA or not has_lasted:
            return None
        staying = [p.area for p in self._people if not (p.n_still and self._is_at_edge(p))]
        if region.spread.area < MIN_NEW_SHARE * max(staying, default=0):
            return None
        resting = [p for p in self._people if p.n_still and p.number not in busy and not p.hidden]
        returning = [person for person in resting if self._is_at_edge(person)]
        if not returning and len(self._people) == MAX_PEOPLE:
            returning = resting
        if returning:
            person = max(returning, key=lambda person: person.n_still)
            person.anchor = region.spread.centre
            return person
        if len(self._people) == MAX_PEOPLE:
            return None

        taken = {person.number for person in self._people}
        number = min(set(range(1, MAX_PEOPLE + 1)) - taken)
        self._people.append(_Person(number, region, self._size))
        return self._people[-1]

    def _is_at_edge(self, person: _Person) -> bool:
        corner = np.array(self._shape[::-1]) / self._size
        return min(*person.anchor, *(corner - person.anchor)) < EDGE

    def _find_hidden(self) -> None:
        """Of two people who touch, hide the one who has been still for longer.

        If that one had left the picture, or had hardly been seen, they are forgotten instead.
        """
        visible: list[_Person] = []
        for person in sorted(self._people, key=lambda p: (p.hidden, p.n_still, -p.n_moving)):
            other = next((other for other in visible if _touch(person, other)), None)
            person.hidden = other is not None
            if other is None:
                visible.append(person)
            elif other.n_moving < MIN_STEPS_APART <= person.n_moving:
                self._people.remove(other)
                visible[visible.index(other)] = person
                person.hidden = False
            elif person.n_moving < MIN_STEPS_APART or (person.n_still and self._is_at_edge(person)):
                self._people.remove(person)


def _touch(one: _Person, other: _Person) -> bool:
    return min(one.distance(other.anchor), other.distance(one.anchor)) < TOUCHING


def _box_around(mask: np.ndarray) -> Box:
    height, width = mask.shape
    rows = np.flatnonzero(mask.any(axis=1)).tolist()
    columns = np.flatnonzero(mask.any(axis=0)).tolist()
    return Box(
        columns[0] / width, rows[0] / height, (columns[-1] + 1) / width, (rows[-1] + 1) / height
    )
