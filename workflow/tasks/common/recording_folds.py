"""Choose the recordings that a timeline is trained and tested on."""

from collections import Counter, defaultdict

import numpy as np

from motion.core.errors import UnavailableError
from motion.core.files import digest
from motion.datasets.benchmarks.folds import fold_units
from motion.datasets.benchmarks.selection import Selection

# More than for clips. A fold that trains on few recordings understates the model that has all.
DEFAULT_FOLDS = 5

ONE_RECORDING = (
    "a timeline is tested on recordings that it was not trained on, so it needs at least two. Add "
    "another, or cut this one into several files, each with its own intervals"
)


def recording_folds(
    clips: Selection, count: int | None, group: str | None, seed: int
) -> list[list[Selection]]:
    """Return the training and the test clips of folds that each hold out whole recordings.

    Args:
        clips: The intervals of all recordings.
        count: The number of folds. With None it is `DEFAULT_FOLDS`, or one for each recording or
            group if those are fewer.
        group: An attribute of which no value is on both sides of a fold.
        seed: Orders the recordings that are equally hard to place.

    Raises:
        UnavailableError: There are too few recordings, or groups, for that.
    """
    units = fold_units(clips.clips, group) if group else fold_units(clips.clips)
    labels = defaultdict[str, Counter[str]](Counter)
    for clip in clips.clips:
        labels[units[clip.video]][clip.label] += 1
    if len(clips.videos) < 2:
        raise UnavailableError(ONE_RECORDING)
    count = count or max(min(DEFAULT_FOLDS, len(labels)), 2)
    if len(labels) < count:
        what = f"values of {group}" if group else "recordings"
        raise UnavailableError(f"{len(labels)} {what} are too few for {count} folds")

    fold_of_unit = _spread_classes(labels, count, seed)
    fold_of_video = {video: fold_of_unit[unit] for video, unit in units.items()}
    folds = []
    for fold in range(count):
        # The first fold lists the recordings that were not found, so that results can count them.
        train = clips.subset(one for one in clips.listed if fold_of_video.get(one.video, 0) != fold)
        test = clips.subset(one for one in clips.listed if fold_of_video.get(one.video, 0) == fold)
        folds.append([train, test])
    return folds


def recording_split(clips: Selection, sides: list[Selection]) -> list[Selection]:
    """Return those of some clips that lie in a split's training, and in its test recordings."""
    trained, tested = [{clip.video for clip in side.listed} for side in sides]
    return [
        clips.subset(clip for clip in clips.listed if clip.video in videos)
        for videos in (trained, tested)
    ]


def _spread_classes(labels: dict[str, Counter[str]], count: int, seed: int) -> dict[str, int]:
    """Give each unit the fold that has least of its classes so far. Rare classes go first.

    Args:
        labels: The number of intervals of each class in each unit, which is a recording or a group.
        count: The number of folds.
        seed: Breaks ties.
    """
    totals = sum(labels.values(), Counter[str]())
    shares = {
        unit: np.array([own[label] / total for label, total in totals.items()])
        for unit, own in labels.items()
    }
    fold_shares = np.zeros((count, len(totals)))
    n_units = [0] * count
    folds = {}
    for unit in sorted(labels, key=lambda unit: (-shares[unit].max(), digest([seed, unit]))):
        overlaps = fold_shares @ shares[unit]
        _, _, emptiest = min(zip(overlaps, n_units, range(count), strict=True))
        folds[unit] = emptiest
        fold_shares[emptiest] += shares[unit]
        n_units[emptiest] += 1
    return folds
