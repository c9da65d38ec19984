import numpy as np
import pytest

from models.core.examples import Example
from models.descriptors.folds import inner_folds

# Two classes of ten videos, each with two segments.
EXAMPLES = [
    Example(f"v{n // 2:02}@{n}-{n + 1}", "", None, {"person": "abc"[n % 3], "site": "x"})
    for n in range(40)
]
LABELS = np.arange(40) // 20


def test_inner_folds_keep_groups_apart():
    assert inner_folds(EXAMPLES, LABELS, "person").tolist() == [n % 3 for n in range(40)]


@pytest.mark.parametrize("group", [None, "site"])
def test_with_no_groups_to_tell_apart_each_fold_has_neighbouring_videos_of_each_class(group):
    assert inner_folds(EXAMPLES, LABELS, group).tolist() == [n % 20 // 4 for n in range(40)]
