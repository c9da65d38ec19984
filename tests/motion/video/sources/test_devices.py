"""A Video4Linux device that stalls, or sends empty buffers. The device is a mock."""

import errno
from contextlib import contextmanager
from itertools import islice
from types import SimpleNamespace

import av
import pytest
from av.container.core import Flags

from motion.video.ffmpeg import tracks
from motion.video.framing import Framing
from motion.video.sources import cameras
from tests.footage import numbered, write_video

NOT_YET = "not yet"
EMPTY = "empty"
FRAME = "frame"


@pytest.fixture
def device(tmp_path, monkeypatch):
    """Return what makes a device that answers each read with the next step of a script.

    Past the script's end it has nothing, for ever. Its frames are those of a file.
    """
    path = write_video(tmp_path / "a.nut", numbered(20), codec="mjpeg", pixels="yuvj420p")
    real_open = av.open
    monkeypatch.setattr(cameras, "STALL_SECONDS", 0.3)

    def make(script):
        steps = iter(script)

        @contextmanager
        def open_device(address, mode, format, options, **_):
            with real_open(str(path), options=options) as container:
                # Otherwise a real device's read would never return.
                assert container.flags & Flags.non_block.value
                yield container

        def read(stream):
            for step in steps:
                if step == NOT_YET:
                    break
                packet = next(stream.container.demux(stream))
                if step == EMPTY:
                    pts = packet.pts
                    packet = tracks.flush_packet(stream)
                    packet.pts = pts
                yield packet
            av.error.err_check(-errno.EAGAIN)

        def demux(stream):
            container = SimpleNamespace(demux=lambda _: read(stream))
            return tracks.demux(
                SimpleNamespace(container=container, codec_context=stream.codec_context)
            )

        monkeypatch.setattr(av, "open", open_device)
        monkeypatch.setattr(cameras, "demux", demux)
        return cameras.CameraSource("/dev/video0", patient=False)

    return make


def test_a_device_goes_on_after_an_empty_buffer(device):
    source = device([FRAME, NOT_YET, FRAME, EMPTY, NOT_YET, NOT_YET, FRAME, FRAME, FRAME])
    times = [picture.time for picture in islice(next(source.sessions(Framing())), 5)]
    assert [time - times[0] for time in times] == pytest.approx([0, 0.1, 0.3, 0.4, 0.5])


@pytest.mark.parametrize("last_steps", [[], [EMPTY, NOT_YET] * 10])
def test_a_device_that_sends_no_more_frames_times_out(device, last_steps):
    source = device([FRAME] * 3 + last_steps)
    assert len(list(next(source.sessions(Framing())))) == 3
    assert str(source.error) == "it has sent nothing for 0.3 s"
