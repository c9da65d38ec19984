import pytest

from motion.core.clips import Clip
from reports.core.baselines import baseline_scores

TRAIN = [
    Clip("0", "a", attributes={"q": "10"}),
    Clip("1", "a", attributes={"q": "9"}),
    Clip("2", "b", attributes={"q": "10"}),
    Clip("3", "c"),
]
TEST = [Clip(action, action) for action in "abc"]


@pytest.mark.parametrize(
    ("baseline", "expected"),
    [
        ("majority", ["10", "10", "10"]),
        ("action_only", ["9", "10", "10"]),
        ("always_positive", ["1", "1", "1"]),
    ],
)
def test_baselines_fit_the_training_list_with_ties_to_the_lower_value(baseline, expected):
    assert baseline_scores(baseline, TRAIN, TEST, ["q"]).guesses("q") == expected
