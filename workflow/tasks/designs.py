"""Choose which clips an attacker trains on, and which it is tested on.

A design that could not show leakage is refused, with the data that it would need.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby
from typing import Any, NamedTuple

from models.audit.settings import MOST_CLIPS
from motion.audit.design import Role
from motion.audit.results import Threat
from motion.core.clips import Clip
from motion.core.files import digest
from motion.datasets.selection import Selection
from motion.datasets.views import deal, units_of
from workflow.data.stores import UnavailableError

GAP = 2.0  # seconds between two blocks of one video
# With fewer ways to permute the values, no result could reach p = 0.05.
LEAST_PERMUTATIONS = 20
LEAST_LINKED = 4  # people: two to train on, and two to tell apart
MOST_REBUILT = 300

Names = dict[str, str]  # for each clip's id


class Aim(NamedTuple):
    """What is attacked, and what is kept apart. `own_test` holds a split's test clips."""

    column: str
    threat: Threat = "naming"
    numeric: bool = False
    group: str | None = None
    recording: str | None = None
    folds: int = 3
    seed: int = 0
    own_test: frozenset[str] = frozenset()

    @property
    def apart(self) -> list[str]:
        return [x for x in dict.fromkeys([self.group, self.recording]) if x and x != self.column]


@dataclass(frozen=True, eq=False)
class Casting:
    """Each of `clips` has a role. `notes` say how the design differs from the usual one.

    `least_p` is the smallest p-value that its values' permutations allow.
    """

    clips: Selection
    roles: tuple[Role, ...]
    notes: list[str]
    least_p: float = 0

    @property
    def folds(self) -> dict[str, int]:
        return {role.id: role.tested_in for role in self.roles}

    @cached_property
    def tested(self) -> Selection:
        pairs = zip(self.clips.clips, self.roles, strict=True)
        return self.clips.of(clip for clip, role in pairs if role.tested_in >= 0)

    def sides(self) -> list[tuple[Selection, Selection]]:
        """Return each fold's training and test clips."""
        pairs = list(zip(self.clips.clips, self.roles, strict=True))
        return [
            (
                self.clips.of(clip for clip, role in pairs if fold in role.trains),
                self.clips.of(clip for clip, role in pairs if fold == role.tested_in),
            )
            for fold in sorted({role.tested_in for role in self.roles} - {-1})
        ]


def on_split(used: Selection, sides: list[Selection], aim: Aim) -> Aim:
    """Return the aim on this split, or else as it is, if the split could not show the leakage."""
    if not sides or aim.threat in ("linking", "other_actions"):
        return aim
    known, tested = (set(side.labelled_by(aim.column).classes) for side in sides)
    shared = aim.recording in aim.apart and set.intersection(
        *(set(side.labelled_by(str(aim.recording)).classes) for side in sides)
    )
    if shared or len(known) < 2 or not (aim.numeric or tested <= known):
        return aim
    own = aim._replace(own_test=frozenset(clip.id for clip in sides[1].clips))
    try:
        attack_design(used, own)
    except UnavailableError:
        return aim
    return own


@cache
def attack_design(used: Selection, aim: Aim) -> Casting:
    known = [clip for clip in used.clips if aim.column in clip.attributes]
    values = {clip.id: clip.attributes[aim.column] for clip in known}
    if len(set(values.values())) < 2:
        raise UnavailableError(f"{aim.column} has one value, and an attack needs two")
    clips, notes = _sample(known, values, MOST_CLIPS, aim.seed), []
    if unknown := len(used.clips) - len(known):
        notes.append(f"{unknown:,} clip(s) have no {aim.column}, and are left out of its attack.")
    if len(clips) < len(known):
        notes.append(f"{aim.column} is attacked on a sample of {MOST_CLIPS:,} clips.")
    units = _units(clips, aim.apart)
    if not (aim.apart or aim.numeric) and (timed := _time_blocks(clips, values, aim.folds)):
        clips = [clip for clip in clips if timed.get(clip.id) != ""]
        units |= timed
        notes.append(
            f"Where a value of {aim.column} has one video, it is cut into blocks of time, {GAP:g} "
            "seconds apart. An attacker may then know the recording, and not the body."
        )
    roles = _roles(clips, values, units, aim)
    if aim.threat == "linking":
        roles = _linking(roles, aim)
    elif aim.threat == "other_actions":
        roles = _other_actions(roles, aim)
    elif aim.threat == "beyond_action":
        roles = _within_actions(roles)
    if not aim.numeric and aim.threat != "linking":
        roles = _choosable(_testable(roles, aim))
    ways = _count_permutations(roles, aim)
    if left := len(clips) - len(roles):
        lost = len({values[clip.id] for clip in clips} - {role.value for role in roles})
        notes.append(
            f"{left:,} clips, and {lost:,} of the values of {aim.column}, could not be tested, "
            "since no other fold has their value. Nothing is known of them."
        )
    kept = {role.id for role in roles}
    return Casting(
        used.of(clip for clip in clips if clip.id in kept), tuple(roles), notes, 1 / ways
    )


@cache
def reconstruction_design(used: Selection, aim: Aim) -> Casting:
    clips = _sample(
        used.clips, {clip.id: clip.label for clip in used.clips}, MOST_REBUILT, aim.seed
    )
    units, blank = _units(clips, aim.apart), {clip.id: "" for clip in clips}
    if 2 ** len(set(units.values())) < LEAST_PERMUTATIONS:
        raise UnavailableError(f"too few to tell: this needs 5 {_unit_name(aim)} or more")
    roles = [role._replace(group=units[role.id]) for role in _roles(clips, blank, units, aim)]
    return Casting(used.of(clips), tuple(roles), [])


def _sample(clips: list[Clip], values: Names, most: int, seed: int) -> list[Clip]:
    """Take each value's clips in turn, so that a rare one keeps all of its own."""
    taken, turns = Counter[str](), {}
    for clip in sorted(clips, key=lambda clip: digest([seed, clip.id])):
        taken[values[clip.id]] += 1
        turns[clip.id] = taken[values[clip.id]]
    kept = set(sorted(turns, key=turns.__getitem__)[:most])
    return [clip for clip in clips if clip.id in kept]


def _units(clips: list[Clip], apart: list[str]) -> Names:
    of_video = units_of(clips, *apart)
    return {clip.id: of_video[clip.video] for clip in clips}


def _unit_name(aim: Aim) -> str:
    return f"sets of clips that share no {' or '.join(aim.apart)}" if aim.apart else "videos"


def _time_blocks(clips: list[Clip], values: Names, count: int) -> Names:
    """Name the block of each segment whose value has one video. One in a gap gets no name."""
    blocks = {}
    in_order = sorted(clips, key=lambda clip: (values[clip.id], clip.start or 0))
    for value, each in groupby(in_order, lambda clip: values[clip.id]):
        segments, ends = list(each), defaultdict[int, float](lambda: -math.inf)
        if len(segments) < 2 or len({clip.video for clip in segments}) > 1:
            continue
        for number, clip in enumerate(segments):
            block = number * count // len(segments)
            if (clip.start or 0) < max((ends[n] for n in range(block)), default=-math.inf) + GAP:
                blocks[clip.id] = ""
            else:
                blocks[clip.id] = f"{clip.video}, {value}, block {block}"
                ends[block] = max(ends[block], math.inf if clip.end is None else clip.end)
    return blocks


def _roles(clips: list[Clip], values: Names, units: Names, aim: Aim) -> list[Role]:
    """Deal whole units out to folds, evenly by value."""
    firsts = {units[clip.id]: clip for clip in reversed(clips)}
    strata = {unit: values[clip.id] for unit, clip in firsts.items()}
    if aim.numeric:  # neighbours in size go to different folds
        ranked = sorted(strata, key=lambda unit: (float(strata[unit]), digest([aim.seed, unit])))
        strata = {unit: f"{rank // aim.folds:06}" for rank, unit in enumerate(ranked)}
    count = min(aim.folds, len(firsts))
    actions = {} if aim.apart else {unit: clip.label for unit, clip in firsts.items()}
    dealt, roles = deal(strata, count, aim.seed, actions), []
    for clip in clips:
        unit = units[clip.id]
        fold, trains = dealt[unit], _others(dealt[unit], count)
        if aim.own_test:
            fold, trains = (0, ()) if clip.id in aim.own_test else (-1, (0,))
        block = clip.attributes[aim.apart[0]] if aim.apart else unit
        group = clip.attributes.get(aim.group or aim.recording or "", clip.video)
        named = clip.id, clip.label, values[clip.id], group, block, str(fold), unit
        roles.append(Role(*named, trains, fold))
    return roles


def _others(fold: int, count: int) -> tuple[int, ...]:
    return tuple(n for n in range(count) if n != fold)


def _moved(role: Role, fold: int, count: int) -> Role:
    return role._replace(stratum=str(fold), trains=_others(fold, count), tested_in=fold)


def _linking(roles: list[Role], aim: Aim) -> list[Role]:
    """Folds share no person. A pair's clips come from two blocks."""
    blocks = _sets((role.value, role.block) for role in roles)
    people = dict.fromkeys((person for person, own in blocks.items() if len(own) > 1), "")
    if len(people) < LEAST_LINKED:
        raise UnavailableError(
            f"too few to tell: linking needs {LEAST_LINKED} values of {aim.column} or more, "
            f"each with two {_unit_name(aim)}"
        )
    dealt = deal(people, count := min(aim.folds, len(people) // 2), aim.seed, {})
    return [
        _moved(role, fold, count) for role in roles if (fold := dealt.get(role.value)) is not None
    ]


def _other_actions(roles: list[Role], aim: Aim) -> list[Role]:
    """Folds share no action. Where clips share a recording or a video, those stay apart too."""
    actions = dict.fromkeys((role.action for role in roles), "")
    dealt = deal(actions, count := min(aim.folds, len(actions)), aim.seed, {})
    crossed, changed = aim.apart or len({role.block for role in roles}) < len(roles), []
    for role in roles:
        fold = dealt[role.action]
        role = role._replace(held_with=role.action)
        if crossed:
            trains = tuple(n * count + other for n in role.trains for other in _others(fold, count))
            changed.append(role._replace(trains=trains, tested_in=role.tested_in * count + fold))
        else:
            changed.append(_moved(role, fold, count))
    return changed


def _within_actions(roles: list[Role]) -> list[Role]:
    """Permute only among blocks of one action, so that the action still tells what it does."""
    actions = _sets((role.block, role.action) for role in roles)
    return [
        x._replace(stratum=f"{x.stratum} {x.action}") if len(actions[x.block]) == 1 else x
        for x in roles
    ]


def _testable(roles: list[Role], aim: Aim) -> list[Role]:
    """No attacker can name a value that it never saw."""
    trained = {(fold, role.value) for role in roles for fold in role.trains}
    kept = [x for x in roles if x.tested_in < 0 or (x.tested_in, x.value) in trained]
    if len(kept) >= len(roles) / 2 and len({x.value for x in kept if x.tested_in >= 0}) > 1:
        return kept
    needs = f"two {_unit_name(aim)}" + (
        "" if aim.apart else ", or segments of one with gaps between"
    )
    if aim.threat == "other_actions":
        needs = f"two actions, in {needs}"
    known = f". Whoever names the {aim.group} learns it" if aim.group in aim.apart else ""
    raise UnavailableError(f"to be tested, each value of {aim.column} needs {needs}{known}")


def _choosable(roles: list[Role]) -> list[Role]:
    """Where training holds a value only once, it cannot rank attackers. They then count alike."""
    held = _sets(((fold, x.value), x.held_with) for x in roles for fold in x.trains)
    if sum(len(each) > 1 for each in held.values()) > len(held) / 2:
        return roles
    return [role._replace(held_with="") for role in roles]


def _count_permutations(roles: list[Role], aim: Aim) -> int:
    """Return the number of ways to permute the values. Too few make the attack unavailable."""
    values = defaultdict[tuple[str, str], list[str]](list)
    for role in (x for x in roles if x.tested_in >= 0):
        values[role.stratum, role.block].append(role.value)
    ways = math.prod(map(_orders, values.values()))
    for _, blocks in groupby(sorted(values), lambda pair: pair[0]):
        ways *= _orders(frozenset(values[block]) for block in blocks)
    if ways < LEAST_PERMUTATIONS or not any(role.trains for role in roles):
        count = len({role.held_with or role.block for role in roles})
        raise UnavailableError(
            f"too few to tell: with only {count} {_unit_name(aim)}, no result for {aim.column} "
            "could be told from luck. That takes about nine, and three for each value"
        )
    return ways


def _orders(items: Iterable[object]) -> int:
    """Return how many different orders these can be put in."""
    counts = Counter(items)
    return math.factorial(counts.total()) // math.prod(map(math.factorial, counts.values()))


def _sets(pairs: Iterable[tuple[Any, str]]) -> Mapping[Any, set[str]]:
    sets = defaultdict[object, set[str]](set)
    for key, value in pairs:
        sets[key].add(value)
    return sets
