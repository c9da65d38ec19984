import numpy as np
import pytest

from motion.core.clips import Clip
from motion.core.scores import Scores, unknown_threshold
from reports.outcomes import Outcome
from reports.rejection import figures
from reports.settings import Split


def outcome(best, people):
    clips = [Clip(str(n), attributes={"person": person}) for n, person in enumerate(people)]
    probabilities = np.stack([best, np.subtract(1, best)], axis=1)
    scores = Scores([clip.id for clip in clips], {"label": ["a", "b"]}, {"label": probabilities})
    return [Outcome(scores, Split(train=[], test=clips))]


@pytest.mark.parametrize(("clips", "share"), [(9, 0.1), (19, 0.05), (30, 1 / 31), (399, 0.05)])
def test_a_new_clip_is_under_the_threshold_once_in_twenty_where_clips_suffice(clips, share):
    draws = np.random.default_rng(0).random((4000, clips))
    assert np.mean([unknown_threshold(each) for each in draws]) == pytest.approx(share, rel=0.05)


def test_a_persons_clips_are_judged_by_the_threshold_of_the_others():
    known = outcome([0.6, 0.65, 0.7, 0.9], "aabb")
    found = figures(known, outcome([0.55, 0.58, 0.59, 0.8], "aabb"), "person")
    assert (found["unknown_below"], found["false_unknown"], found["missed_unknown"]) == (60, 50, 25)
    assert "false_unknown" not in figures(outcome([0.6, 0.7], "aa"), known, "person")
