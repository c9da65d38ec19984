"""Try to name the people in an export, as a recipient who knows some of its clips would.

This is the audit's `descriptors` attacker: Fisher vectors under a kernel ridge regression.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motion.audit.designs.permutations import draw_permutations, share_of_renamings
from motion.audit.formulas import balanced_accuracy
from motion.audit.panel.members import Panel
from motion.audit.results import STRONGEST
from motion.audit.threats.naming import predict_column
from motion.core.clips import Clip
from motion.core.progress import progress
from motion.descriptors.fisher import SAMPLED_PATCHES, Vocabulary
from motion.descriptors.patches import describe_patches
from motion.sharing.folds import SEED, assign_roles, segments_as_videos, testable_clips
from motion.sharing.streams import StreamCopy

N_PERMUTATIONS = 999
LEAK_P_VALUE = 0.01  # up to this, an attack is clearly above chance
VOCABULARY_CLIPS = 256
# Of each clip, however few there are. A Fisher vector holds what the vocabulary did not fit, so one
# that has seen all the patches of a few clips would hide what each person's have in common.
VOCABULARY_PATCHES = SAMPLED_PATCHES // VOCABULARY_CLIPS


class Untested(NamedTuple):
    """Why no attack could have shown anything.

    Attributes:
        column: The one that was to be attacked, or None if the store has none to attack.
        reason: A clause that can follow "because".
    """

    column: str | None
    reason: str


class AttackResult(NamedTuple):
    """What an attack on an export found.

    Attributes:
        column: The attribute that says who is in each clip.
        n_people: How many the attacker chose among.
        n_clips: How many were tested.
        n_untestable: How many of the exported clips could have no part in any attack.
        accuracy: From 0 to 1, with each person counting alike.
        p_value: That of the permutation test.
        by_segment: Whether training and test had segments of the same videos.
    """

    column: str
    n_people: int
    n_clips: int
    n_untestable: int
    accuracy: float
    p_value: float
    by_segment: bool = False

    @property
    def chance(self) -> float:
        """The accuracy of guessing."""
        return 1 / self.n_people

    @property
    def names_people(self) -> bool:
        """Whether the attack was clearly above chance."""
        return self.p_value <= LEAK_P_VALUE


def attack_export(
    copies: Sequence[StreamCopy], clips: Sequence[Clip], column: str
) -> AttackResult | Untested:
    """Attack the streams that are about to be written, together.

    Args:
        copies: The streams.
        clips: The exported clips, under their ids in the store.
        column: The attribute that says who is in each.
    """
    complete = [clip for clip in clips if all(clip.id in copy.reader.rows for copy in copies)]
    people = {clip.attributes[column] for clip in complete if clip.attributes.get(column)}
    if len(people) < 2:
        return Untested(column, f"the column {column!r} names fewer than two people in these clips")
    result = _attack_videos(copies, complete, column, len(clips))
    has_segments = any(clip.id != clip.video for clip in complete)
    if isinstance(result, Untested) and has_segments:
        # Where each person has one long recording, a recipient may know some of its segments.
        by_segment = _attack_videos(copies, segments_as_videos(complete), column, len(clips))
        if isinstance(by_segment, AttackResult):
            return by_segment._replace(by_segment=True)
    return result


def fit_vocabulary(copy: StreamCopy, ids: Sequence[str]) -> Vocabulary:
    """Learn a vocabulary from the first `VOCABULARY_CLIPS` of these clips, without any label."""
    clips = (copy.read(clip_id) for clip_id in ids[:VOCABULARY_CLIPS])
    patches = (describe_patches(copy.stream.fields(stored), VOCABULARY_PATCHES) for stored in clips)
    return Vocabulary.fit(patches, SEED)


def _attack_videos(
    copies: Sequence[StreamCopy], clips: Sequence[Clip], column: str, n_exported: int
) -> AttackResult | Untested:
    """Attack on folds that share no video. The `clips` are some of the exported ones."""
    testable = testable_clips(clips, column)
    table = assign_roles(testable, column)
    if len(set(table.values)) < 2:
        return Untested(column, f"fewer than two people in {column!r} are in more than one video")
    permutations = draw_permutations(table, N_PERMUTATIONS, SEED)
    if share_of_renamings(table, permutations) > LEAK_P_VALUE:
        return Untested(column, f"the people in {column!r} have too few videos to tell from luck")

    features = ((copy.stream.name, _fisher_vectors(copy, table.ids)) for copy in copies)
    result = predict_column(Panel(table, features), permutations)
    n_people = len(result.classes)
    (accuracy,) = balanced_accuracy(result.values[None], result.guesses[STRONGEST][None], n_people)
    return AttackResult(
        column=column,
        n_people=n_people,
        n_clips=len(result.ids),
        n_untestable=n_exported - len(testable),
        accuracy=float(accuracy),
        p_value=result.p_values[STRONGEST],
    )


def _fisher_vectors(copy: StreamCopy, ids: Sequence[str]) -> np.ndarray:
    """Return each clip's Fisher vector, int8 [N, D]."""
    vocabulary = fit_vocabulary(copy, ids)
    vectors = []
    for clip_id in progress(ids, len(ids)):
        patches = describe_patches(copy.stream.fields(copy.read(clip_id)))
        vectors.append(vocabulary.encode(patches).ravel())
    return np.stack(vectors)
