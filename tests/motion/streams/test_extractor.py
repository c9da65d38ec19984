from unittest.mock import Mock

import numpy as np

from motion.extraction.cpu import extract_clip
from motion.extraction.handover import SharedFrames, decode_to_shared
from motion.streams.extractor import Extractor
from motion.streams.kinds import FlowStream
from motion.streams.recipe import private_recipe_for
from motion.video.sources.memory import MemorySource
from tests.footage import clip_of, sliding, write_video


def test_the_strengths_of_a_sweep_share_one_flow_and_each_is_as_it_would_be_alone(monkeypatch):
    flow = FlowStream(frames=8, size=48)
    protected = [private_recipe_for(flow).at_strength(x).streams()["flow"] for x in (0.5, 2)]
    streams = [protected[0], flow, protected[1]]
    alone = [Extractor([stream]).extract(MemorySource(sliding()))[0] for stream in streams]

    computed = []
    compute = Extractor.compute

    def counted(extractor, stream, *arguments):
        computed.append(stream)
        return compute(extractor, stream, *arguments)

    monkeypatch.setattr(Extractor, "compute", counted)
    together = Extractor(streams).extract(MemorySource(sliding()))
    assert len(computed) == 1
    for ours, expected in zip(together, alone, strict=True):
        np.testing.assert_array_equal(ours.stored, expected.stored)


def test_the_strengths_share_one_flow_in_a_worker_of_the_torch_back_end(tmp_path, monkeypatch):
    flow = FlowStream(frames=8, size=48)
    protected = [private_recipe_for(flow).at_strength(x).streams()["flow"] for x in (0.5, 2)]
    write_video(tmp_path / "clip.mp4", sliding())
    clip = clip_of(tmp_path / "clip.mp4")
    extractor = Extractor([protected[0], flow, protected[1]])
    expected = extract_clip(clip, extractor)

    compute = Mock(wraps=extractor.compute)
    monkeypatch.setattr(extractor, "compute", compute)
    weak, for_device, strong = decode_to_shared(clip, extractor, str(tmp_path / "frames"))
    assert compute.call_count == 1
    assert isinstance(for_device, SharedFrames)
    assert [weak, strong] == [expected[0], expected[2]]
