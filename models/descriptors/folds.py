"""Folds within the training clips, on which the classifier chooses its settings."""

from collections import defaultdict

import numpy as np

from models.core.examples import Example
from motion.core.clips import video_of

N_GROUP_FOLDS = 10
N_NAME_FOLDS = 5
MIN_TESTABLE_SHARE = 0.5  # folds of groups are used if more of the clips than this are testable


def inner_folds(examples: list[Example], labels: np.ndarray, group: str | None) -> np.ndarray:
    """Assign each training clip to a fold. No two folds share a group, or else a video.

    Args:
        examples: The training clips.
        labels: Their classes, [N], counting from 0.
        group: The attribute to keep apart. With None, or where most classes have only one group,
            the folds go by the videos' names.

    Returns:
        Each clip's fold, [N], counting from 0.
    """
    if group:
        values = [example.attributes.get(group, "") for example in examples]
        _, group_indices = np.unique(values, return_inverse=True)
        folds = group_indices % N_GROUP_FOLDS
        if is_testable(labels, folds).mean() > MIN_TESTABLE_SHARE:
            return folds
    return _folds_by_name(examples, labels)


def is_testable(labels: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Tell which clips have their class in another fold too. No fit could get the others right."""
    class_in_fold = np.zeros((labels.max() + 1, folds.max() + 1), bool)
    class_in_fold[labels, folds] = True
    folds_per_class = class_in_fold.sum(axis=1)
    return folds_per_class[labels] > 1


def _folds_by_name(examples: list[Example], labels: np.ndarray) -> np.ndarray:
    """Cut each class's videos into runs of neighbouring names, and make each run a fold.

    Such videos tend to come from one sitting. In different folds, they would flatter the fit.
    """
    videos = [video_of(example.id) for example in examples]
    if len(set(videos)) < N_NAME_FOLDS:  # too few to keep their segments together
        videos = [example.id for example in examples]

    label_by_video = dict(zip(videos, labels.tolist(), strict=True))
    videos_by_label = defaultdict(list)
    for video, label in sorted(label_by_video.items()):
        videos_by_label[label].append(video)

    fold_by_video = {}
    for label, class_videos in videos_by_label.items():
        # Classes with too few videos for every fold start at different folds.
        first_fold = label if len(class_videos) < N_NAME_FOLDS else 0
        for position, video in enumerate(class_videos):
            run = position * N_NAME_FOLDS // len(class_videos)
            fold_by_video[video] = (first_fold + run) % N_NAME_FOLDS
    return np.array([fold_by_video[video] for video in videos])
