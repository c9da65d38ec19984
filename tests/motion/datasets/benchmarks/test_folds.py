"""Dealing clips out to folds."""

from collections import Counter

import pytest

from motion.core.clips import Clip, part, segment_id
from motion.datasets.benchmarks.folds import make_folds
from motion.datasets.settings import Folds
from motion.datasets.table import ClipTable
from tests.motion.datasets.helpers import PEOPLE


@pytest.mark.parametrize("seed", range(5))
def test_folds_test_each_clip_once_with_each_person_on_both_sides(seed):
    clips = make_folds(PEOPLE, Folds(seed=seed, stratify="Person"))
    assert all(clip.splits.count("test") == 1 for clip in clips)
    for split in (1, 2, 3):
        tested = part(clips, split, "test")
        assert sorted(clip.attributes["person"] for clip in tested) == list("abcdefghi")
        assert min(Counter(clip.label for clip in tested).values()) >= 2
    assert clips == make_folds(PEOPLE, Folds(seed=seed, stratify="person"))
    assert clips != make_folds(PEOPLE, Folds(seed=seed + 1, stratify="person"))


def test_folds_keep_a_videos_segments_together():
    clips = []
    for video in ("v@0", "v@1", "v@2", "v@3"):
        for start, label in enumerate("ababa"):
            clip_id = segment_id(video, start, start + 1)
            clips.append(Clip(clip_id, label, start=start, end=start + 1))
    dealt = make_folds(ClipTable.from_clips(clips), Folds())
    assert len({(clip.video, clip.splits) for clip in dealt}) == 4
