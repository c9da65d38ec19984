"""The training and test clips of a split, with no more than a table needs to know of them."""

from functools import cache

from motion.core.clips import Clip, is_binary
from motion.core.files import digest
from motion.core.scores import label_of
from motion.core.settings import Settings
from motion.datasets.benchmarks.selection import Selection


class Split(Settings):
    """A split's lists, whether or not their footage was found. Baselines alone need `train`."""

    train: list[Clip]
    test: list[Clip]


@cache
def make_split(
    train: Selection | None, test: Selection, attributes: tuple[str, ...]
) -> tuple[str, Split]:
    """Make the split that a table's spec keeps.

    Args:
        train: The training clips, or None if nothing was trained.
        test: The test clips.
        attributes: Those that the table reads. The clips lose all others, and their paths.

    Returns:
        A key that stands for the split's content, and the split.
    """
    train_clips = _without_footage(train.listed, attributes) if train else []
    test_clips = _without_footage(test.listed, attributes)
    key = digest([train_clips, test_clips])
    return key, Split.model_construct(train=train_clips, test=test_clips)


def known_values(clips: list[Clip], target: str) -> list[str]:
    """Return the label or an attribute of each clip, leaving out the clips that have none."""
    values = (label_of(clip, target) for clip in clips)
    return [value for value in values if value is not None]


def is_yes_or_no(split: Split, target: str) -> bool:
    """Tell whether a target's values are 1 and 0, in both lists."""
    return is_binary(known_values(split.train + split.test, target))


def _without_footage(clips: list[Clip], attributes: tuple[str, ...]) -> list[Clip]:
    return [clip.only(attributes)._replace(splits=(), path="", fingerprint="") for clip in clips]
