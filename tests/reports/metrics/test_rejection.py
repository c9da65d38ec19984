import numpy as np
import pytest

from motion.core.clips import Clip
from motion.core.scores import Scores, unknown_threshold
from reports.core.estimates import TOO_FEW_GROUPS
from reports.core.splits import Split
from reports.core.trials import ScoredTrial
from reports.metrics.rejection import Confidences, FalseUnknown, MissedUnknown, UnknownThreshold


def confidences(best, people):
    """Return one trial's clips, from the probability of each one's best class, and its person."""
    clips = [Clip(str(n), attributes={"person": person}) for n, person in enumerate(people)]
    probabilities = np.stack([best, np.subtract(1, best)], axis=1)
    scores = Scores([clip.id for clip in clips], {"label": ["a", "b"]}, {"label": probabilities})
    return Confidences.from_trials([ScoredTrial(scores, Split(train=[], test=clips))], "person")


@pytest.mark.parametrize(("n_clips", "share"), [(9, 0.1), (19, 0.05), (30, 1 / 31), (399, 0.05)])
def test_a_new_clip_is_under_the_threshold_once_in_twenty_where_clips_suffice(n_clips, share):
    draws = np.random.default_rng(0).random((4000, n_clips))
    assert np.mean([unknown_threshold(draw) for draw in draws]) == pytest.approx(share, rel=0.05)


def test_a_persons_clips_are_judged_by_the_threshold_of_the_others():
    known = confidences([0.6, 0.65, 0.7, 0.9], "aabb")
    unseen = confidences([0.55, 0.58, 0.59, 0.8], "aabb")
    assert UnknownThreshold().estimate(known, unseen).value == 60
    assert FalseUnknown().estimate(known, unseen).value == 50
    assert MissedUnknown().estimate(known, unseen).value == 25


def test_one_person_has_no_others_whose_threshold_could_judge_them():
    alone = confidences([0.6, 0.7], "aa")
    assert FalseUnknown().estimate(alone, alone).reason == TOO_FEW_GROUPS
