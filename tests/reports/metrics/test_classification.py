import numpy as np
import pytest

from motion.core.clips import Clip
from motion.core.scores import Scores
from reports.core.splits import Split
from reports.core.trials import ScoredTrial
from reports.metrics import find_metric
from reports.metrics.base import UndefinedError


def clips(values, labels="aaaaaaaaaa"):
    """Return a clip for each value of the attribute q, where `?` is unknown."""
    return [
        Clip(str(n), labels[n], attributes={} if value == "?" else {"q": value})
        for n, value in enumerate(values)
    ]


def yes_or_no(chances):
    ids = [str(n) for n in range(len(chances))]
    probabilities = np.array([[1 - chance, chance] for chance in chances])
    return Scores(ids, {"q": ["0", "1"]}, {"q": probabilities})


def measure(metric, scores, split, target="q"):
    return find_metric(metric).of_trial(ScoredTrial(scores, split), [target])


SPLIT = Split(train=clips("00011", "aaabb"), test=clips("11000?", "ababab"))
# Of the five that are known: one hit, one miss, two false alarms and one right "no".
SCORES = yes_or_no([0.9, 0.3, 0.8, 0.6, 0.1, 0.99])


@pytest.mark.parametrize(
    ("metric", "expected"),
    [
        ("top1", 2 / 5),
        ("f1", 2 / 5),
        ("macro_f1", (2 / 5 + 2 / 5) / 2),
        ("cmap", (1 / 1 + 2 / 4) / 2),
        ("delta_majority_f1", 2 / 5 - 0),
        ("delta_majority_macro_f1", 2 / 5 - (6 / 8 + 0) / 2),
        # The action alone says 0 1 0 1 0.
        ("delta_action_f1", 2 / 5 - 2 / 4),
        ("delta_action_macro_f1", 2 / 5 - (2 / 4 + 4 / 6) / 2),
    ],
)
def test_metrics_worked_by_hand_leave_unknown_values_out(metric, expected):
    assert measure(metric, SCORES, SPLIT) == pytest.approx(100 * expected)


def test_the_class_head_is_scored_on_its_own_guesses():
    split = Split(train=[], test=clips("??", "ab"))
    heads = {"label": np.eye(2)[[0, 1]], "class head": np.eye(2)[[0, 0]]}
    scores = Scores(["0", "1"], dict.fromkeys(heads, ("a", "b")), heads)
    assert measure("top1", scores, split, "label") == 100
    assert measure("top1_class_head", scores, split, "label") == 50

    one_head = scores._replace(classes={"label": ["a", "b"]})
    with pytest.raises(UndefinedError, match="has a class head"):
        measure("top1_class_head", one_head, split, "label")


def test_a_difference_is_taken_over_the_clips_that_were_scored():
    assert measure("delta_majority_macro_f1", yes_or_no([0.9, 0.9]), SPLIT) == 100


def test_a_many_valued_attribute_is_averaged_over_the_values_in_the_test_list():
    split = Split(train=clips("xyz"), test=clips("xxyw"))
    chances = np.array([[0.8, 0.1, 0.1], [0.3, 0.1, 0.6], [0.1, 0.8, 0.1], [0.4, 0.3, 0.3]])
    scores = Scores(list("0123"), {"q": list("xyz")}, {"q": chances})
    f1_of_each = [1 / 2, 1, 0]
    precision_of_each = [(1 + 2 / 3) / 2, 1, 1 / 4]
    assert measure("f1", scores, split) == pytest.approx(100 * np.mean(f1_of_each))
    assert measure("cmap", scores, split) == pytest.approx(100 * np.mean(precision_of_each))


def test_average_precision_with_no_positive_is_undefined():
    split = Split(train=clips("01"), test=clips("00"))
    with pytest.raises(UndefinedError, match="no test clip is positive"):
        measure("cmap", yes_or_no([0.2, 0.7]), split)
