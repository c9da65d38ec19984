"""The job that learns the vocabularies of several folds in one pass over their clips."""

import numpy as np

from models.descriptors import vocabulary
from models.descriptors.settings import VocabularySpec
from models.features.settings import StreamSource
from motion.core.clips import Clip
from motion.core.job import Context
from motion.streams.rgb import RgbStream
from tests.footage import sliding, write_video


def learn(clips, folds, output):
    source = StreamSource(stream=RgbStream(frames=8, size=(48, 64)), clips=clips)
    vocabulary.main(VocabularySpec(stream_source=source, folds=folds, seed=0), Context(output))
    return vocabulary.load_vocabularies(output)


def test_a_folds_vocabulary_is_what_its_own_clips_alone_would_give(tmp_path, monkeypatch):
    monkeypatch.setattr(vocabulary, "SAMPLED_PATCHES", 600)  # so that the folds' shares differ
    clips = []
    for number in range(4):
        video = tmp_path / f"{number}.mp4"
        write_video(video, sliding(seed=number, dx=number - 1, dy=1))
        clips.append(Clip(str(number), path=str(video)))
    (tmp_path / "0.mp4").write_bytes(b"")  # the later clips must keep their folds

    folds = [[0, 1, 2], [2, 3], [1, 3]]
    together = learn(clips, folds, tmp_path / "together.safetensors")
    assert not np.array_equal(together[1].means, together[2].means)
    for fold, found in zip(folds, together, strict=True):
        own_clips = [clips[position] for position in fold]
        (alone,) = learn(own_clips, [list(range(len(fold)))], tmp_path / "alone.safetensors")
        np.testing.assert_equal(found, alone)
