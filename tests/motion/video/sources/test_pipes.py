"""A pipe hands on each frame soon after it arrives, with the time that it has in a file."""

import av
import pytest

from motion.video.framing import Framing
from motion.video.sources.pipes import PipeSource
from tests.footage import sliding, write_video
from tests.motion.video.ffmpeg.recordings import Trickle


@pytest.mark.parametrize("name", ["a.ts", "a.mkv", "a.flv"])
def test_frames_leave_a_pipe_early_and_at_their_own_times(tmp_path, name):
    path = write_video(tmp_path / name, sliding(40), fps=25)
    with av.open(str(path)) as container:
        starts = [packet.pos for packet in container.demux(video=0) if packet.size]
    pipe = Trickle(path)

    times = []
    n_ahead = []
    (session,) = PipeSource(pipe, "pipe").sessions(Framing())
    for number, picture in enumerate(session, 1):
        times.append(picture.time)
        n_ahead.append(sum(start < pipe.n_sent for start in starts) - number)

    assert times == pytest.approx([number / 25 for number in range(40)])
    assert n_ahead[0] <= (15 if name == "a.flv" else 13)
    assert max(n_ahead[15:]) <= 5  # with the two that B-frames make a decoder hold back
