"""Tell whose each moving region is. A person is motion that is well apart from all other."""

from itertools import count
from typing import NamedTuple

import numpy as np

from motion.timeline.crowd import Crowd
from motion.timeline.person import MIN_MOVING_STEPS, Person, PersonStep
from motion.timeline.regions import MIN_AREA, Grid, Region
from motion.timeline.settings import DEFAULT_SIZE, STEP_SECONDS
from motion.timeline.steps import Step

MAX_PEOPLE = 8  # one more takes the place of whoever has paused longest, or else is a `Crowd`

# A region can be a new person if it has this area, in square sides, for some steps running. It must
# also have this share of the area of whoever is in view, or it is taken for their shadow.
MIN_NEW_AREA = 0.003  # at the default size. At a larger one it is less, down to `MIN_AREA`
MIN_NEW_STEPS = 2
MIN_NEW_SHARE = 0.25
ENTRANCE_DISTANCE = 0.2  # in sides. Motion that begins this near the edge may be a visitor's

# Distances are in shares of a person's reach.
MAX_LEAP = 2.0  # by which motion that has just faded may come back elsewhere, as in dim light
MAX_FADED_STEPS = round(2 / STEP_SECONDS)
OWN_BODY = 0.5  # within which motion is a resting person's own, even if it comes from the edge
TOUCHING = 0.4  # within which two people cannot be told apart


class Scene(NamedTuple):
    """Everyone who is followed from `start` to `end` seconds. Whoever is missing has gone."""

    start: float
    end: float
    people: list[PersonStep]


class _Stray(NamedTuple):
    """A region that is nobody's, and has been for `n_steps` running."""

    region: Region
    n_steps: int


class Tracker:
    """Follows the people in one source.

    Args:
        size: The pixels in a side of the picture.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._min_area = max(MIN_NEW_AREA * (DEFAULT_SIZE / size) ** 2, MIN_AREA)
        self._grid = Grid((1, 1), size)  # until the first step tells its shape
        self._people: list[Person] = []
        self._crowd = Crowd(self._take_number)
        self._strays: list[_Stray] = []  # of the step before
        self._taken_numbers: set[int] = set()  # in that step, so that none passes straight on

    def follow(self, step: Step) -> Scene:
        """Share the next step's motion out among the people, and describe each one's."""
        if step.change.shape != self._grid.shape:  # at first, or if a camera's picture changes
            self._grid = Grid(step.change.shape, self._size, step.zoom)
            self._people = []
            self._crowd = Crowd(self._take_number)
            self._strays = []

        regions = self._grid.regions(step)
        owners = self._share_out(regions)
        displaced = self._make_room()
        seen = [person.follow(step, owners == person.number) for person in self._people + displaced]
        crowd = self._crowd.follow(self._find_surplus(regions, owners))
        if crowd:
            seen.append(crowd)
            self._narrow_reaches(regions, owners)

        self._taken_numbers = {someone.person for someone in seen}
        self._people = [p for p in self._people if p.is_established or not p.has_paused]
        self._hide_those_who_touch()
        return Scene(step.start, step.end, seen)

    def _share_out(self, regions: list[Region]) -> np.ndarray:
        """Return the number of the person whose each pixel is, or 0."""
        owners = self._nearest_people()
        owned: list[tuple[Region, Person]] = []
        out_of_reach = []
        for region in regions:
            owner = self._owner_within_reach(region, regions)
            owners[region.mask] = owner.number if owner else 0
            if region.spread.area < self._min_area:
                continue
            if owner:
                owned.append((region, owner))
            else:
                out_of_reach.append(region)

        strays = []
        for region in out_of_reach:
            met = [stray for stray in self._strays if (stray.region.mask & region.mask).any()]
            stray = _Stray(region, 1 + max((before.n_steps for before in met), default=0))
            owner = self._claim_stray(stray, owned)
            if owner:
                owners[region.mask] = owner.number
                owned.append((region, owner))
            else:
                strays.append(stray)
        self._strays = strays
        return owners

    def _owner_within_reach(self, region: Region, regions: list[Region]) -> Person | None:
        """Return whose one of a step's regions is, if anyone can reach it.

        Whoever is moving keeps the region nearest to them, or a sleeper would walk off with it.
        """
        visible = self._possible_owners(region)
        movers = [p for p in visible if p.n_still == 0 and _nearest_region(p, regions) is region]
        return _nearest(movers, region, max_distance=1) or _nearest(visible, region, max_distance=1)

    def _possible_owners(self, region: Region) -> list[Person]:
        """Return the visible people, less those who rest while a visitor comes towards them."""
        is_at_edge = self._grid.distance_to_edge(region.spread.centre) < ENTRANCE_DISTANCE
        was_stray = any((stray.region.mask & region.mask).any() for stray in self._strays)
        if not is_at_edge and not was_stray:
            return self._visible()
        return [person for person in self._visible() if not _rests_apart_from(person, region)]

    def _nearest_people(self) -> np.ndarray:
        """Give each pixel to the nearest person who can reach it, since flow outruns change."""
        visible = self._visible()
        out_of_reach = np.ones(self._grid.places.shape[1])
        distances = [person.distance(self._grid.places.T) for person in visible]
        numbers = np.array([0, *(person.number for person in visible)])
        return numbers[np.argmin([out_of_reach, *distances], axis=0)].reshape(self._grid.shape)

    def _visible(self) -> list[Person]:
        return [person for person in self._people if not person.hidden]

    def _claim_stray(self, stray: _Stray, owned: list[tuple[Region, Person]]) -> Person | None:
        """Return whose a region beyond everyone's reach is, which may be a new person's.

        Args:
            stray: The region.
            owned: The step's large regions that have an owner so far, each with that owner.
        """
        region = stray.region
        movers = [owner for _, owner in owned]
        still = [person for person in self._visible() if person not in movers]
        faded = [person for person in still if person.n_still <= MAX_FADED_STEPS]
        owner = _nearest(self._possible_owners(region), region, 1) or _nearest(
            faded, region, MAX_LEAP
        )
        if owner or not self._may_be_someone(stray):
            return owner
        for other, owner in owned:
            if region.is_in_file_with(other):
                return owner

        returning = [person for person in still if _may_come_back_as(person, region)]
        if returning:
            owner = max(returning, key=lambda person: person.n_still)
            owner.anchor = region.spread.centre
            return owner
        if sum(not person.has_paused for person in self._people) >= MAX_PEOPLE:
            return None
        self._people.append(Person(self._take_number(), region, self._grid))
        return self._people[-1]

    def _may_be_someone(self, stray: _Stray) -> bool:
        """Tell whether a region is neither a flash nor a shadow, which stops as its owner does."""
        if stray.n_steps < MIN_NEW_STEPS or not stray.region.is_new_sight:
            return False
        in_view = [person for person in self._people if not person.may_have_left]
        if stray.n_steps >= MIN_MOVING_STEPS:
            in_view = [person for person in in_view if not person.has_paused]
        largest = max((person.area for person in in_view), default=0)
        return stray.region.spread.area >= MIN_NEW_SHARE * largest

    def _take_number(self) -> int:
        number = next(number for number in count(1) if number not in self._taken_numbers)
        self._taken_numbers.add(number)
        return number

    def _make_room(self) -> list[Person]:
        """Remove and return whoever is one too many. They are hidden, to say that they are lost."""
        displaced = sorted(self._people, key=lambda person: person.n_still)[MAX_PEOPLE:]
        for person in displaced:
            person.hidden = True
            self._people.remove(person)
        return displaced

    def _find_surplus(self, regions: list[Region], owners: np.ndarray) -> list[Region]:
        """Return the regions that seem to be people, but have no person to themselves.

        There is no room to follow them, or they lie within the reach of a larger one.
        """
        surplus = [stray.region for stray in self._strays if self._may_be_someone(stray)]
        largest: dict[int, Region] = {}  # by its owner's number
        for region in regions:
            number = owners[region.mask][0]
            body = largest.setdefault(number, region)
            is_large = region.spread.area >= max(self._min_area, MIN_NEW_SHARE * body.spread.area)
            if number and region is not body and is_large and not region.is_in_file_with(body):
                surplus.append(region)
        return surplus

    def _narrow_reaches(self, regions: list[Region], owners: np.ndarray) -> None:
        """Leave each person only their largest region, so that the others can become people.

        A reach that has come to hold two people would never shrink by itself.
        """
        for person in self._people:
            own = [region for region in regions if owners[region.mask][0] == person.number]
            if len(own) > 1:
                person.narrow_to(own[0])

    def _hide_those_who_touch(self) -> None:
        """Of two people who touch, hide the one who has been still for longer, or forget them."""
        visible: list[Person] = []
        for person in sorted(self._people, key=_claim_to_motion):
            hider = next((other for other in visible if _touch(person, other)), None)
            person.hidden = hider is not None
            if hider is None:
                visible.append(person)
            elif not person.is_established or _has_gone(person, hider):
                self._people.remove(person)


def _nearest(people: list[Person], region: Region, max_distance: float) -> Person | None:
    distances = [float(person.distance(region.spread.centre)) for person in people]
    if min(distances, default=max_distance) >= max_distance:
        return None
    return people[np.argmin(distances)]


def _nearest_region(person: Person, regions: list[Region]) -> Region:
    return min(regions, key=lambda region: float(person.distance(region.spread.centre)))


def _rests_apart_from(person: Person, region: Region) -> bool:
    is_apart = person.distance(region.spread.centre) > OWN_BODY
    return person.has_paused and not person.may_have_left and bool(is_apart)


def _may_come_back_as(person: Person, region: Region) -> bool:
    """Whoever has paused at the edge may be lying there, so they come back only nearby."""
    is_near = person.distance(region.spread.centre) < MAX_LEAP
    return person.may_have_left and bool(is_near or not person.has_paused)


def _has_gone(person: Person, hider: Person) -> bool:
    """Whoever has paused at the edge is kept, until the one who hides them ends there too."""
    is_door = hider.may_have_left and hider.has_paused
    return person.may_have_left and (is_door or not person.has_paused)


def _claim_to_motion(person: Person) -> tuple[bool, bool, int, int]:
    """Return a key that sorts first whoever is the likeliest to own motion that two could."""
    return person.hidden, not person.is_established, person.n_still, -person.n_moving


def _touch(one: Person, other: Person) -> bool:
    return min(float(one.distance(other.anchor)), float(other.distance(one.anchor))) < TOUCHING
