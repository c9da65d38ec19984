import numpy as np

from motion.streams.extractor import Extractor
from motion.streams.kinds import FlowStream
from motion.streams.recipe import private_recipe_for
from motion.video.sources.memory import MemorySource
from tests.footage import sliding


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
