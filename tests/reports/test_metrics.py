import numpy as np
import pytest

from motion.core.clips import Clip
from motion.core.scores import Scores
from reports.baselines import baseline_scores
from reports.metrics import UndefinedError, mcc, measure
from reports.settings import Split


def clips(values, labels="aaaaaaaaaa"):
    return [Clip(str(n), labels[n], (), {} if v == "?" else {"q": v}) for n, v in enumerate(values)]


def yes_or_no(chances):
    return Scores(
        list(map(str, range(len(chances)))),
        {"q": ["0", "1"]},
        {"q": np.c_[1 - np.array(chances), chances]},
    )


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
    assert measure(metric, SCORES, SPLIT, ["q"]) == pytest.approx(100 * expected)


def test_the_class_head_is_scored_on_its_own_guesses():
    split, right = Split(train=[], test=clips("??", "ab")), np.eye(2)
    heads = {"label": right, "class head": right[[0, 0]]}
    scores = Scores(["0", "1"], dict.fromkeys(heads, ("a", "b")), heads)
    assert [measure(x, scores, split, ["label"]) for x in ("top1", "top1_class_head")] == [100, 50]
    with pytest.raises(UndefinedError, match="has a class head"):
        measure("top1_class_head", scores._replace(classes={"label": ["a", "b"]}), split, ["label"])


def test_a_difference_is_taken_over_the_clips_that_were_scored():
    assert measure("delta_majority_macro_f1", yes_or_no([0.9, 0.9]), SPLIT, ["q"]) == 100


def test_a_many_valued_attribute_is_averaged_over_the_values_in_the_test_list():
    split = Split(train=clips("xyz"), test=clips("xxyw"))
    chances = np.array([[0.8, 0.1, 0.1], [0.3, 0.1, 0.6], [0.1, 0.8, 0.1], [0.4, 0.3, 0.3]])
    scores = Scores(list("0123"), {"q": list("xyz")}, {"q": chances})
    assert measure("f1", scores, split, ["q"]) == pytest.approx(100 * (1 / 2 + 1 + 0) / 3)
    assert measure("cmap", scores, split, ["q"]) == pytest.approx(
        100 * ((1 + 2 / 3) / 2 + 1 + 1 / 4) / 3
    )


def test_average_precision_with_no_positive_is_undefined():
    with pytest.raises(UndefinedError, match="no test clip is positive"):
        measure("cmap", yes_or_no([0.2, 0.7]), Split(train=clips("01"), test=clips("00")), ["q"])


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("majority", ["10", "10", "10"]),
        ("action_only", ["9", "10", "10"]),
        ("always_positive", ["1"] * 3),
    ],
)
def test_baselines_fit_the_training_list_with_ties_to_the_lower_value(name, expected):
    scores = baseline_scores(
        name, clips(["10", "9", "10", "?"], "aabc"), clips("999", "abc"), ["q"]
    )
    assert [scores.classes["q"][n] for n in scores.probabilities["q"].argmax(1)] == expected


def test_mcc_ignores_order_sign_and_scale_but_not_mixing():
    true = np.random.default_rng(0).normal(size=(20_000, 3, 2))
    assert mcc(true, true[..., ::-1] * [-2, 5] + 1) == pytest.approx(1)
    assert mcc(true, true @ [[1, 1], [1, -1]]) == pytest.approx(0.5**0.5, abs=0.01)
