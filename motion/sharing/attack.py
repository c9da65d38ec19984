"""Try to name the people in an export, as a recipient who knows some of its clips would.

This is the audit's `descriptors` attacker: Fisher vectors under a kernel ridge regression.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motion.audit.design import Design
from motion.audit.evidence import Evidence
from motion.audit.kernels import Kernels, Rows
from motion.audit.naming import naming
from motion.audit.panel import recall
from motion.audit.results import STRONGEST
from motion.core.clips import Clip
from motion.core.progress import progress
from motion.descriptors.fisher import SAMPLED_PATCHES, Vocabulary
from motion.descriptors.patches import describe_patches
from motion.sharing.folds import SEED, as_videos, attack_design, least_p_value, testable_clips
from motion.sharing.streams import Copy

PERMUTATIONS = 999
VOCABULARY_CLIPS = 256
# Of each clip, however few there are. A Fisher vector holds what the vocabulary did not fit, so one
# that has seen all the patches of a few clips would hide what each person's have in common.
VOCABULARY_PATCHES = SAMPLED_PATCHES // VOCABULARY_CLIPS
CLEAR = 0.01  # a p-value up to this is clearly above chance


class Untested(NamedTuple):
    """No attack on a column could have shown anything. `reason` completes "because"."""

    column: str | None
    reason: str


class Finding(NamedTuple):
    """What an attack on `clips` of so many `people` found.

    `accuracy` counts each person alike. `untestable` more clips could have no part in it.
    It went `by_segment` if training and test had segments of the same videos.
    """

    column: str
    people: int
    clips: int
    untestable: int
    accuracy: float
    p_value: float
    by_segment: bool = False

    @property
    def chance(self) -> float:
        return 1 / self.people

    @property
    def names_people(self) -> bool:
        return self.p_value <= CLEAR


def attack(copies: Sequence[Copy], clips: Sequence[Clip], column: str) -> Finding | Untested:
    """Attack the streams that are about to be written, together.

    Args:
        copies: The streams.
        clips: The exported clips, under their ids in the store.
        column: The attribute that says who is in each.
    """
    in_all = [clip for clip in clips if all(clip.id in copy.reader.rows for copy in copies)]
    if len({clip.attributes.get(column, "") for clip in in_all} - {""}) < 2:
        return Untested(column, f"the column {column!r} names fewer than two people in these clips")
    result = _attack(copies, in_all, column, len(clips))
    if isinstance(result, Finding) or all(clip.id == clip.video for clip in in_all):
        return result
    # Where each person has one long recording, a recipient may know some of its segments.
    result_by_segment = _attack(copies, as_videos(in_all), column, len(clips))
    if isinstance(result_by_segment, Finding):
        return result_by_segment._replace(by_segment=True)
    return result


def _attack(
    copies: Sequence[Copy], clips: Sequence[Clip], column: str, exported: int
) -> Finding | Untested:
    """Attack on folds that share no video. The `clips` are some of so many `exported` ones."""
    testable = testable_clips(clips, column)
    design = attack_design(testable, column)
    if len(set(design.column("value"))) < 2:
        return Untested(column, f"fewer than two people in {column!r} are in more than one video")
    donors = design.permutations(PERMUTATIONS, SEED)
    if least_p_value(design, donors) > CLEAR:
        return Untested(column, f"the people in {column!r} have too few videos to tell from luck")

    actions = design.codes("action")
    kernels = [(copy.stream.name, Kernels.of(_vectors(copy, design), actions)) for copy in copies]
    rows = Rows(1, np.zeros_like(actions), actions, design.codes("held_with"))
    audit = naming(Evidence(design, rows, kernels), donors, numeric=False, with_action=False)
    (accuracy,) = recall(audit.guesses[STRONGEST][None], audit.values[None], len(audit.classes))
    return Finding(
        column=column,
        people=len(audit.classes),
        clips=len(audit.ids),
        untestable=exported - len(testable),
        accuracy=float(accuracy),
        p_value=audit.p_values[STRONGEST],
    )


def vocabulary_of(copy: Copy, ids: Sequence[str]) -> Vocabulary:
    """Learn a vocabulary from the first of these clips, without any label."""
    fields = (copy.stream.fields(copy.read(name)) for name in ids[:VOCABULARY_CLIPS])
    return Vocabulary.fit((describe_patches(each, VOCABULARY_PATCHES) for each in fields), SEED)


def _vectors(copy: Copy, design: Design) -> np.ndarray:
    """Return each clip's Fisher vector, int8 [N, D]."""
    ids = design.column("id")
    vocabulary = vocabulary_of(copy, ids)
    vectors = [
        vocabulary.encode(describe_patches(copy.stream.fields(copy.read(name)))).ravel()
        for name in progress(ids, len(ids))
    ]
    return np.stack(vectors)
