"""A live source's times are those at which its frames came, whatever its own clock does.

Frames really travel, but the clock that tells when they came is the tests' own.
"""

import time
from itertools import islice
from types import SimpleNamespace

import av
import numpy as np
import pytest

from motion.video.framing import Framing
from motion.video.sources import cameras, live_clock, pipes
from tests.footage import sliding, write_video
from tests.servers import TICKS_PER_SECOND, Camera

FRAMES = sliding(60)
EVEN = np.arange(60) / 10
JUMPS = [3600, -3600, 5, -5, 0.5, -0.5, -0.1]
STALL = 12


@pytest.fixture
def clock(monkeypatch):
    """Give the sources a clock that goes on only when a test lets something arrive."""
    clock = SimpleNamespace(now=time.monotonic())
    clock.monotonic = lambda: clock.now
    for module in (cameras, live_clock, pipes):
        monkeypatch.setattr(module, "time", clock)
    return clock


def from_frame(number, seconds):
    """Return what adds some seconds to the times from a frame on."""
    return np.where(np.arange(60) >= number, seconds, 0)


def camera_times(clock, monkeypatch, stamps, arrivals, *, probed_until=0.8, seconds_a_frame=0):
    """Return the times of a camera's frames, which come at some seconds after it is opened."""
    opened_at = clock.now
    real_demux = cameras.demux

    def demux(stream):
        clock.now = opened_at + probed_until
        return arriving(stream)

    def arriving(stream):
        for packet, arrival in zip(real_demux(stream), arrivals, strict=False):
            clock.now = max(clock.now, opened_at + arrival)
            yield packet

    monkeypatch.setattr(cameras, "demux", demux)
    times = []
    with Camera((FRAMES, False), speed=1000, clock=stamps.__getitem__) as camera:
        source = cameras.CameraSource(camera.address, patient=False)
        for picture in islice(next(source.sessions(Framing(fps=10))), 55):
            times.append(picture.time)
            clock.now += seconds_a_frame
    return times


@pytest.mark.parametrize(("at", "jump"), [*((30, jump) for jump in JUMPS), (4, 3600), (4, -5)])
def test_a_cameras_jump_neither_repeats_nor_loses_frames(clock, monkeypatch, caplog, jump, at):
    times = camera_times(clock, monkeypatch, 7200 + EVEN + from_frame(at, jump), EVEN)
    assert np.diff(times) == pytest.approx([0.1] * 54)
    assert times[0] == pytest.approx(0, abs=0.11 if at == 30 else 0.81)
    assert ("its clock jumped" in caplog.text) == (jump != -0.1)


def test_a_cameras_timestamps_may_wrap(clock, monkeypatch, caplog):
    stamps = 2**32 / TICKS_PER_SECOND - 3.05 + EVEN
    assert np.diff(camera_times(clock, monkeypatch, stamps, EVEN)) == pytest.approx([0.1] * 54)
    assert "jumped" not in caplog.text


@pytest.mark.parametrize("first_comes", [0.0, 2.0])
def test_probing_a_camera_does_not_make_its_times_late(clock, monkeypatch, first_comes):
    arrivals = first_comes + EVEN
    times = camera_times(clock, monkeypatch, 1 + EVEN, arrivals, probed_until=first_comes + 2.7)
    assert times == pytest.approx(arrivals[:55], abs=0.11)


@pytest.mark.parametrize("jump", [0, 3600, -3600, -5])
def test_a_cameras_stall_is_time_that_passed(clock, monkeypatch, jump):
    arrivals = EVEN + from_frame(30, 3)
    times = camera_times(clock, monkeypatch, 7200 + arrivals + from_frame(30, jump), arrivals)
    shown = np.unique(times) - times[0]  # the frame before the stall is repeated through it
    assert shown == pytest.approx(arrivals[: len(shown)], abs=0.02)
    assert len(shown) == 30
    assert times.count(times[29]) > 20


def test_frames_that_the_network_held_up_keep_their_times(clock, monkeypatch):
    arrivals = np.maximum(EVEN, from_frame(20, 5))
    assert np.diff(camera_times(clock, monkeypatch, 1 + EVEN, arrivals)) == pytest.approx(
        [0.1] * 54
    )


def test_a_jump_makes_no_gap_where_we_are_behind(clock, monkeypatch):
    stamps = 1 + EVEN + from_frame(30, 3600)
    times = camera_times(clock, monkeypatch, stamps, EVEN, seconds_a_frame=0.2)
    assert np.diff(times) == pytest.approx([0.1] * 54)


class LivePipe:
    """Hands over each frame of a file at its second of `arrivals`."""

    def __init__(self, data, starts, arrivals, clock):
        self._pieces = [
            data[a:b] for a, b in zip([0, *starts[1:]], [*starts[1:], None], strict=True)
        ]
        self._arrivals = list(clock.now + arrivals)
        self._clock = clock

    def read(self, size):
        if not self._pieces:
            return b""
        self._clock.now = max(self._clock.now, self._arrivals[0])
        data = self._pieces[0][:size]
        self._pieces[0] = self._pieces[0][size:]
        if not self._pieces[0]:
            del self._pieces[0], self._arrivals[0]
        return data


def piped(tmp_path, clock, suffix, jump, arrivals):
    """Return a pipe whose clock jumps by some seconds at its frame 40."""
    stamps = np.rint(1000 * (7200 + EVEN + from_frame(40, jump))).astype(int).tolist()
    data = b""
    starts = []
    for frames in [slice(0, 40), slice(40, 60)] if jump <= 0 else [slice(0, 60)]:
        path = write_video(tmp_path / f"a{suffix}", FRAMES[frames], times=stamps[frames])
        with av.open(str(path)) as container:
            positions = [packet.pos for packet in container.demux() if packet.size]
        starts += [len(data) + position for position in [0, *positions[1:]]]
        data += path.read_bytes()
    return pipes.PipeSource(LivePipe(data, starts, arrivals, clock), "pipe")


def times_of(source):
    return [picture.time for picture in next(source.sessions(Framing()))]


@pytest.mark.parametrize("suffix", [".ts", ".mkv", ".flv"])
@pytest.mark.parametrize("jump", [3600, 5, -5, -3600])
def test_a_live_pipes_jump_is_no_time(tmp_path, clock, suffix, jump):
    assert times_of(piped(tmp_path, clock, suffix, jump, EVEN)) == pytest.approx(EVEN, abs=0.002)


@pytest.mark.parametrize("suffix", [".ts", ".mkv", ".flv"])
@pytest.mark.parametrize("jump", [STALL, 3600, -4])  # the last is a writer that starts again
def test_a_live_pipes_stall_is_time_that_passed(tmp_path, clock, suffix, jump):
    arrivals = EVEN + from_frame(40, STALL)
    source = piped(tmp_path, clock, suffix, jump, arrivals)
    times = times_of(source)
    assert times[:40] == pytest.approx(arrivals[:40], abs=0.002)
    # With B-frames, a new clock is told two frames late.
    assert times[42:] == pytest.approx(arrivals[42:], abs=0.11)
    assert clock.now - source.began >= times[-1] - 0.2  # or it would pass for a recording


def test_a_piped_recording_keeps_its_pause(tmp_path, clock):
    times = times_of(piped(tmp_path, clock, ".mkv", 60, arrivals=EVEN / 3))
    assert times == pytest.approx(EVEN + from_frame(40, 60))
