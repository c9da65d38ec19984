"""Sources that do not wait: pipes, and cameras on loopback."""

import io
import os
import re
import socket
import threading
import time
from contextlib import closing
from itertools import islice, takewhile
from urllib.parse import urlsplit

import pytest

from motion import InputError
from motion.predict.live import backlog
from motion.predict.saved.descriptors import DescriptorsModel
from motion.video.sources import cameras
from tests.footage import write_video
from tests.saved import event_labels, recording, small_model
from tests.servers import Camera

# What a camera does after its frames.
STALLS = True
HANGS_UP = False
TS_PACKET_BYTES = 188


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(cameras, "STALL_SECONDS", 1.0)
    monkeypatch.setattr(cameras, "RETRY_SECONDS", (0.01, 0.01))


@pytest.fixture
def slow_first_window(monkeypatch):
    """Make the first window after the warm-up take so long that any reader gets far ahead."""
    real = DescriptorsModel.probabilities
    delays = iter([0, 0.5])

    def probabilities(model, stored):
        time.sleep(next(delays, 0))
        return real(model, stored)

    monkeypatch.setattr(DescriptorsModel, "probabilities", probabilities)


def first_actions(events, count):
    with closing(events):
        return list(islice((event for event in events if event.label != "idle"), count))


def encoded(folder, script, suffix=".ts"):
    return write_video(folder / f"video{suffix}", recording(script)).read_bytes()


def test_a_piped_recording_waits_for_a_slow_model_however_late_it_starts(
    tmp_path, slow_first_window, monkeypatch, caplog
):
    data = encoded(tmp_path, "still 2, left 12, down 8")
    real_clock = time.monotonic
    skipped_seconds = 0
    monkeypatch.setattr(time, "monotonic", lambda: real_clock() + skipped_seconds)
    monkeypatch.setattr(backlog, "MAX_LAG_SECONDS", 11)

    class LatePipe(io.BytesIO):
        def seekable(self):
            return False

        def read1(self, size):
            nonlocal skipped_seconds
            skipped_seconds = 100
            return super().read1(size)

    found = event_labels(small_model(tmp_path).watch(LatePipe(data), stride=1.2))
    assert found[:2] == ["idle", "left"]
    assert found[-1] == "down"
    assert "dropped" not in caplog.text


@pytest.mark.parametrize(("sensor", "scaling"), [("thermal", "running"), ("depth", "log")])
def test_a_sensors_sixteen_bits_can_be_piped(tmp_path, piped, sensor, scaling):
    frames = recording("still 2, left 2")
    video = write_video(tmp_path / "a.mkv", frames, codec="ffv1", pixels="gray16le")
    model = small_model(tmp_path, framing={"sensor": sensor, "scaling": scaling})
    from_pipe = list(model.watch(piped(video.read_bytes())))
    assert from_pipe == [event._replace(video="pipe") for event in model.watch(video)]
    assert [round(event.start) for event in from_pipe] == [0, 2]


def test_a_pipe_that_ends_before_its_header_does_is_reported(tmp_path, piped, caplog):
    data = encoded(tmp_path, "left 6", ".mkv")
    model = small_model(tmp_path)
    list(model.watch(piped(data), stride=3))
    assert "its header gives" not in caplog.text
    list(model.watch(piped(data[: len(data) // 2]), stride=3))
    assert "its header gives 6.0" in caplog.text


def test_a_pipe_goes_on_after_damage_and_after_its_clock_restarts(tmp_path, piped, caplog):
    first = encoded(tmp_path, "still 2, left 4, still 2")
    second = encoded(tmp_path, "still 2, down 4, still 2")
    middle = len(first) // TS_PACKET_BYTES // 2 * TS_PACKET_BYTES
    damaged = first[:middle] + first[middle + 3 * TS_PACKET_BYTES :]
    found = first_actions(small_model(tmp_path).watch(piped(damaged + second)), 9)
    assert found[0].label == "left"
    assert found[-1].label == "down"
    assert found[-1].start == pytest.approx(10, abs=0.3)
    assert "concealed" in caplog.text


def test_an_mp4_whose_index_comes_last_is_named_as_the_cause(tmp_path, piped, predict, capsys):
    piped(encoded(tmp_path, "left 30", ".mp4"))
    with pytest.raises(SystemExit, match="1 clip"):
        predict("-")
    assert "skipped -: no video arrived. Pipe MPEG-TS" in capsys.readouterr().err


def test_frames_that_raise_end_their_own_source_alone(tmp_path):
    def unplugged():
        yield from recording("left 1.2")
        raise ConnectionError("unplugged")

    events = small_model(tmp_path).watch(unplugged(), recording("down 3"), fps=10)
    found = []
    with pytest.raises(InputError, match=r"frames 1: .*ConnectionError\('unplugged'\)") as error:
        found.extend(events)
    found.sort()
    assert [event.video for event in found] == ["frames 1", "frames 2"]
    assert event_labels(found) == ["left", "down"]
    assert isinstance(error.value.__cause__, ConnectionError)


def test_a_camera_that_hangs_up_or_stalls_is_reported_and_opened_again(tmp_path, caplog):
    model = small_model(tmp_path)
    camera = Camera(
        (recording("still 2, left 2"), HANGS_UP),
        (recording("still 2, down 2"), STALLS),
        (recording("still 2, right 2"), HANGS_UP),
        speed=50,
    )
    with camera:
        address = camera.address.replace("//", "//ann:se@cret@") + "?token=hidden"
        found = first_actions(model.watch(camera=address), 3)
    assert event_labels(found) == ["left", "down", "right"]
    assert found[0].end < found[1].start < found[1].end < found[2].start
    assert {event.video for event in found} == {camera.address.removesuffix("/door")}
    assert "Opening it again" in caplog.text
    assert "has sent nothing for 1 s" in caplog.text
    assert "is back" in caplog.text
    assert not re.search("cret|hidden", caplog.text)


def test_a_camera_that_outruns_us_loses_whole_windows_and_that_is_said(
    tmp_path, slow_first_window, monkeypatch, caplog
):
    monkeypatch.setattr(backlog, "MAX_LAG_SECONDS", 2)
    model = small_model(tmp_path)
    camera = Camera((recording("left 10, still 3"), STALLS), speed=100)
    with camera, closing(model.watch(camera=camera.address)) as events:
        found = list(takewhile(lambda event: event.label != "idle" or event.end < 10, events))
    assert set(event_labels(found)) - {"idle"} == {"left"}
    assert re.search(r"too fast to score: dropped \d+ window\(s\), from", caplog.text)


def test_sources_run_together_and_one_that_fails_stops_no_other(tmp_path, caplog):
    empty = tmp_path / "empty.mp4"
    empty.touch()
    silent = tmp_path / "silent"
    os.mkfifo(silent)
    model = small_model(tmp_path)
    n_threads = threading.active_count()
    hall = Camera((recording("still 1, left 1.2, still 9"), STALLS), speed=20)
    yard = Camera((recording("still 1, down 1.2, still 9"), STALLS), speed=20)
    with hall, yard:
        addresses = [f"hall={hall.address}", f"yard={yard.address}"]
        events = model.watch(empty, silent, recording("right 1.2"), camera=addresses, fps=10)
        found = {event.video: event.label for event in first_actions(events, 3)}
    assert found == {"hall": "left", "yard": "down", "frames": "right"}
    assert "empty.mp4: the file is empty" in caplog.text

    deadline = time.monotonic() + 20
    while threading.active_count() > n_threads:
        assert time.monotonic() < deadline, "a thread outlives its source"
        time.sleep(0.05)


def test_a_lone_camera_that_never_answers_is_an_error(tmp_path):
    model = small_model(tmp_path)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        _, port = unheard.getsockname()
        with pytest.raises(InputError, match="Connection refused"):
            list(model.watch(camera=f"rtsp://127.0.0.1:{port}/a"))
    with pytest.raises(InputError, match="cannot be read"):
        list(model.watch(camera="/dev/null"))


@pytest.mark.parametrize(
    "arguments", ["ADDRESS", "list.m3u8", "list.txt", "a.sdp", "-", "--camera a.sdp"]
)
def test_no_camera_is_opened_unless_the_flag_names_it(
    tmp_path, piped, predict, monkeypatch, arguments
):
    monkeypatch.chdir(tmp_path)
    with Camera((recording("left 0.5"), HANGS_UP)) as camera:
        port = urlsplit(camera.address).port
        playlist = (
            "#EXTM3U\n#EXT-X-TARGETDURATION:2\n"
            f"#EXTINF:2,\nhttp://127.0.0.1:{port}/a.ts\n#EXT-X-ENDLIST\n"
        )
        session = (
            f"v=0\nc=IN IP4 127.0.0.1\nm=video {port} RTP/AVP 96\na=control:{camera.address}\n"
        )
        (tmp_path / "list.m3u8").write_text(playlist)
        (tmp_path / "list.txt").write_text(f"ffconcat version 1.0\nfile '{camera.address}'\n")
        (tmp_path / "a.sdp").write_text(session)
        piped(playlist.encode())
        with pytest.raises(SystemExit, match="error: "):
            predict(*arguments.replace("ADDRESS", camera.address).split())
        assert camera.connections == 0
