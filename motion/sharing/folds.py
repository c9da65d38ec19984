"""Choose the clips that an export attacks, and deal them out to folds that share no video.

An audit refuses a design that tests too little. An export tests whom it can, and counts the rest.
"""

import math
from collections.abc import Sequence

from motion.audit.designs.roles import ClipRole, RoleTable
from motion.audit.designs.sampling import collect_sets, first_of_each, interleave
from motion.core.clips import Clip, shuffle
from motion.core.files import digest
from motion.datasets.benchmarks.folds import assign_folds

N_FOLDS = 3
SEED = 0  # so that exporting again is no new roll of the dice
# These bound the attack's time and memory. Each person in a sample still has many clips.
MAX_CLIPS = 1000
MAX_PEOPLE = 50


def testable_clips(clips: Sequence[Clip], column: str) -> list[Clip]:
    """Return the clips of people who are in two videos: one to learn them from, one to test."""
    videos = _videos_by_person(clips, column)
    people = {person for person in videos if len(videos[person]) > 1}
    return [clip for clip in clips if clip.attributes.get(column) in people]


def segments_as_videos(clips: Sequence[Clip]) -> list[Clip]:
    """Return the segments that overlap no earlier one, each as if it were a video of its own."""
    last_ends: dict[str, float] = {}
    disjoint = []
    for clip in sorted(clips, key=lambda clip: (clip.start or 0, clip.id)):
        if (clip.start or 0) >= last_ends.get(clip.video, 0):
            last_ends[clip.video] = math.inf if clip.end is None else clip.end
            disjoint.append(clip._replace(start=None, end=None))
    return disjoint


def assign_roles(clips: Sequence[Clip], column: str) -> RoleTable:
    """Deal a sample of these clips, which are all testable, out to folds.

    Videos are dealt out whole, evenly by person and by action. A permutation moves whole videos
    within a fold.
    """
    sample = _sample(clips, column)
    first_clips = first_of_each(sample, lambda clip: clip.video)
    person_of_video = {video: clip.attributes[column] for video, clip in first_clips.items()}
    action_of_video = {video: clip.label for video, clip in first_clips.items()}
    fold_of_video = assign_folds(person_of_video, N_FOLDS, SEED, action_of_video)

    # Where a video shows several people, all of someone's videos may have come to one fold.
    videos = _videos_by_person(sample, column)
    people = set()
    for person in videos:
        if len({fold_of_video[video] for video in videos[person]}) > 1:
            people.add(person)
    # Settings are chosen on held-out training videos. That takes a third video of most people.
    can_choose_settings = sum(len(videos[person]) > 2 for person in people) > len(people) / 2

    roles = []
    for clip in sample:
        if clip.attributes[column] not in people:
            continue
        role = ClipRole(
            id=clip.id,
            action=clip.label,
            value=clip.attributes[column],
            group=clip.video,
            block=clip.video,
            holdout_group=clip.video if can_choose_settings else "",
        )
        roles.append(role.in_fold(fold_of_video[clip.video], N_FOLDS))
    return RoleTable(roles)


def _sample(clips: Sequence[Clip], column: str) -> list[Clip]:
    """Take the people with the most videos. Take their clips in turn, from each video in turn."""
    videos = _videos_by_person(clips, column)
    ranked = sorted(videos, key=lambda person: (-len(videos[person]), digest([SEED, person])))
    people = set(ranked[:MAX_PEOPLE])
    shuffled = shuffle((clip for clip in clips if clip.attributes[column] in people), SEED)
    by_video = interleave(shuffled, lambda clip: (clip.attributes[column], clip.video))
    by_person = interleave(by_video, lambda clip: clip.attributes[column])
    return by_person[:MAX_CLIPS]


def _videos_by_person(clips: Sequence[Clip], column: str) -> dict[str, set[str]]:
    labelled = [clip for clip in clips if clip.attributes.get(column)]
    return collect_sets((clip.attributes[column], clip.video) for clip in labelled)
