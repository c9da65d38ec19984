"""Tell whose each moving region is. A person is motion that is well apart from all other."""

from typing import NamedTuple

import numpy as np

from motion.timeline.person import Person, PersonStep
from motion.timeline.regions import Grid, Region
from motion.timeline.settings import STEP_SECONDS
from motion.timeline.steps import Step

MAX_PEOPLE = 8

# A region can be a new person if it has this area, in square sides, for two steps running. It must
# also have this share of the area of whoever is in view, or it is taken for their shadow.
MIN_NEW_AREA = 0.003
MIN_NEW_SHARE = 0.25

# Distances are in shares of a person's reach.
MAX_LEAP = 2.0  # by which motion that has just faded may come back elsewhere, as in dim light
MAX_FADED_STEPS = round(2 / STEP_SECONDS)
TOUCHING = 0.4  # within which two people cannot be told apart


class Scene(NamedTuple):
    """Everyone who is followed from `start` to `end` seconds. Whoever is missing has gone."""

    start: float
    end: float
    people: list[PersonStep]


class Tracker:
    """Follows the people in one source.

    Args:
        size: The pixels in a side of the picture.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._grid = Grid((size, size), size)
        self._people: list[Person] = []
        self._unclaimed: list[Region] = []  # of the step before
        self._taken_numbers: set[int] = set()  # in that step, so that none passes straight on

    def follow(self, step: Step) -> Scene:
        """Share the next step's motion out among the people, and describe each one's."""
        if step.change.shape != self._grid.shape:  # at first, or if a camera's picture changes
            self._grid = Grid(step.change.shape, self._size)
            self._people = []
            self._unclaimed = []

        owners = self._share_out(self._grid.regions(step.change))
        seen = [person.take(step, owners == person.number) for person in self._people]
        self._taken_numbers = {person.number for person in self._people}
        self._people = [p for p in self._people if p.is_established or not p.has_paused]
        self._hide_those_who_touch()
        return Scene(step.start, step.end, seen)

    def _share_out(self, regions: list[Region]) -> np.ndarray:
        """Return the number of the person whose each pixel is, or 0."""
        owners = self._nearest_people()
        strays = []
        idle = self._visible()
        for region in regions:
            owner = _nearest(self._visible(), region, max_distance=1)
            owners[region.mask] = owner.number if owner else 0
            if region.spread.area < MIN_NEW_AREA:
                continue
            if owner is None:
                strays.append(region)
            elif owner in idle:
                idle.remove(owner)

        unclaimed = []
        for region in strays:
            owner = self._claim_stray(region, idle)
            if owner is None:
                unclaimed.append(region)
                continue
            owners[region.mask] = owner.number
            if owner in idle:
                idle.remove(owner)
        self._unclaimed = unclaimed
        return owners

    def _nearest_people(self) -> np.ndarray:
        """Give each pixel to the nearest person who can reach it, since flow outruns change."""
        visible = self._visible()
        out_of_reach = np.ones(self._grid.places.shape[1])
        distances = [person.distance(self._grid.places.T) for person in visible]
        numbers = np.array([0, *(person.number for person in visible)])
        return numbers[np.argmin([out_of_reach, *distances], axis=0)].reshape(self._grid.shape)

    def _visible(self) -> list[Person]:
        return [person for person in self._people if not person.hidden]

    def _claim_stray(self, region: Region, idle: list[Person]) -> Person | None:
        """Return whose a region beyond everyone's reach is. The `idle` have no other so far."""
        faded = [person for person in idle if person.n_still <= MAX_FADED_STEPS]
        owner = _nearest(self._visible(), region, 1) or _nearest(faded, region, MAX_LEAP)
        if owner or not self._may_be_someone(region):
            return owner

        free_numbers = set(range(1, MAX_PEOPLE + 1)) - self._taken_numbers
        returning = [person for person in idle if person.may_have_left or not free_numbers]
        if returning:
            owner = max(returning, key=lambda person: person.n_still)
            owner.anchor = region.spread.centre
        elif free_numbers:
            owner = Person(min(free_numbers), region, self._grid)
            self._people.append(owner)
            self._taken_numbers.add(owner.number)
        return owner

    def _may_be_someone(self, region: Region) -> bool:
        has_lasted = any((region.mask & before.mask).any() for before in self._unclaimed)
        areas = [person.area for person in self._people if not person.may_have_left]
        return has_lasted and region.spread.area >= MIN_NEW_SHARE * max(areas, default=0)

    def _hide_those_who_touch(self) -> None:
        """Of two people who touch, hide the one who has been still for longer.

        One who had left the picture, or who was never surely someone, is forgotten instead.
        """
        visible: list[Person] = []
        for person in sorted(self._people, key=_claim_to_motion):
            person.hidden = any(_touch(person, other) for other in visible)
            if not person.hidden:
                visible.append(person)
            elif person.may_have_left or not person.is_established:
                self._people.remove(person)


def _nearest(people: list[Person], region: Region, max_distance: float) -> Person | None:
    distances = [float(person.distance(region.spread.centre)) for person in people]
    if min(distances, default=max_distance) >= max_distance:
        return None
    return people[np.argmin(distances)]


def _claim_to_motion(person: Person) -> tuple[bool, bool, int, int]:
    """Return a key that sorts first whoever is the likeliest to own motion that two could."""
    return person.hidden, not person.is_established, person.n_still, -person.n_moving


def _touch(one: Person, other: Person) -> bool:
    return min(float(one.distance(other.anchor)), float(other.distance(one.anchor))) < TOUCHING
