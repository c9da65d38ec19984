"""Choose the clips that an export attacks, and deal them out to folds that share no video."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from motion.audit.design import Design, Role
from motion.core.clips import Clip
from motion.core.files import digest
from motion.datasets.views import deal

FOLDS = 3
SEED = 0  # so that exporting again is no new roll of the dice
# These bound the attack's time and memory. Each person in a sample still has many clips.
MOST_CLIPS, MOST_PEOPLE = 1000, 50


def testable_clips(clips: Sequence[Clip], column: str) -> list[Clip]:
    """Return the clips of people who are in two videos: one to learn them from, one to test."""
    videos = _videos_of_people(clips, column)
    return [clip for clip in clips if len(videos.get(clip.attributes.get(column, ""), ())) > 1]


def as_videos(clips: Sequence[Clip]) -> list[Clip]:
    """Return the segments that overlap no earlier one, each as if it were a video of its own."""
    reached: dict[str, float] = {}
    apart = []
    for clip in sorted(clips, key=lambda clip: (clip.start or 0, clip.id)):
        if (clip.start or 0) >= reached.get(clip.video, 0):
            reached[clip.video] = math.inf if clip.end is None else clip.end
            apart.append(clip._replace(start=None, end=None))
    return apart


def attack_design(clips: Sequence[Clip], column: str) -> Design:
    """Return the design of an attack on a sample of these clips, which are all testable.

    Videos are dealt out whole, evenly by person and by action. A permutation moves whole videos
    within a fold.
    """
    sample = _sample(clips, column)
    firsts = {clip.video: clip for clip in reversed(sample)}
    people = {video: clip.attributes[column] for video, clip in firsts.items()}
    actions = {video: clip.label for video, clip in firsts.items()}
    fold_of = deal(people, FOLDS, SEED, actions)

    # Where a video shows several people, all of someone's videos may have come to one fold.
    videos = _videos_of_people(sample, column)
    spread = {person for person, own in videos.items() if len({fold_of[x] for x in own}) > 1}
    # Settings are chosen on held-out training videos. That takes a third video of most people.
    can_choose = sum(len(videos[person]) > 2 for person in spread) > len(spread) / 2
    return Design(
        [
            Role(
                id=clip.id,
                action=clip.label,
                value=clip.attributes[column],
                group=clip.video,
                block=clip.video,
                stratum=str(fold_of[clip.video]),
                held_with=clip.video if can_choose else "",
                trains=tuple(fold for fold in range(FOLDS) if fold != fold_of[clip.video]),
                tested_in=fold_of[clip.video],
            )
            for clip in sample
            if clip.attributes[column] in spread
        ]
    )


def least_p_value(design: Design, donors: np.ndarray) -> float:
    """Return the share of the permutations [P, N] that only rename people.

    Those score as well as the truth, so no attack can reach a lower p-value.
    """
    people = design.codes("value")
    count = len(set(people))
    pairs = [len(set(zip(people, given, strict=True))) for given in people[donors]]
    return float(np.mean(np.equal(pairs, count)))


def _sample(clips: Sequence[Clip], column: str) -> list[Clip]:
    """Take the people with the most videos. Take their clips in turn, from each video in turn."""
    videos = _videos_of_people(clips, column)
    people = set(sorted(videos, key=lambda x: (-len(videos[x]), digest([SEED, x])))[:MOST_PEOPLE])
    shuffled = sorted(
        (clip for clip in clips if clip.attributes[column] in people),
        key=lambda clip: digest([SEED, clip.id]),
    )
    by_video = _in_turns(shuffled, [(clip.attributes[column], clip.video) for clip in shuffled])
    by_person = _in_turns(by_video, [clip.attributes[column] for clip in by_video])
    return by_person[:MOST_CLIPS]


def _in_turns(clips: list[Clip], groups: Sequence[object]) -> list[Clip]:
    """Return the first clip of each group, then the second of each, and so on."""
    taken = Counter[object]()
    turns = {}
    for clip, group in zip(clips, groups, strict=True):
        taken[group] += 1
        turns[clip.id] = taken[group]
    return sorted(clips, key=lambda clip: turns[clip.id])


def _videos_of_people(clips: Sequence[Clip], column: str) -> dict[str, set[str]]:
    videos = defaultdict[str, set[str]](set)
    for clip in clips:
        if clip.attributes.get(column):
            videos[clip.attributes[column]].add(clip.video)
    return dict(videos)
