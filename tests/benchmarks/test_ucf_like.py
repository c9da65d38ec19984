"""Short clips are joined into one that is encoded as UCF-101's are."""

from fractions import Fraction

import av
import pytest

from benchmarks.ucf_like import join
from tests.footage import sliding, write_video


def test_joined_clips_have_the_length_rate_and_codec_that_are_asked_for(tmp_path):
    short = [write_video(tmp_path / f"{seed}.mp4", sliding(10, seed=seed)) for seed in range(2)]
    join(short, 15, Fraction(30000, 1001), tmp_path / "joined.avi")
    with av.open(tmp_path / "joined.avi") as container:
        stream = container.streams.video[0]
        assert stream.codec_context.name == "mpeg4"
        assert stream.average_rate == Fraction(30000, 1001)
        assert [(frame.width, frame.height) for frame in container.decode()] == [(320, 240)] * 15
    with pytest.raises(SystemExit, match="too few"):
        join(short, 21, Fraction(25), tmp_path / "long.avi")
