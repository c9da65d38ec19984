"""Sources that do not wait: pipes, and cameras on loopback."""

import io
import json
import os
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing
from itertools import islice, takewhile

import pytest

from motion import InputError
from motion.cli import predict_main as main
from motion.predict import backlog
from motion.predict.descriptors import DescriptorsModel
from motion.video.sources import cameras
from tests.footage import write_video
from tests.saved import recording, small_model, write_model
from tests.servers import Camera

COMMAND = [sys.executable, "-c", "from motion.cli import predict_main; predict_main()"]


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(cameras, "STALL_SECONDS", 1.0)
    monkeypatch.setattr(cameras, "RETRY_SECONDS", (0.05, 0.05))


@pytest.fixture
def slow_scoring(monkeypatch):
    real = DescriptorsModel.probabilities
    monkeypatch.setattr(DescriptorsModel, "probabilities", lambda *x: time.sleep(0.15) or real(*x))


def actions(events, count):
    with closing(events):
        return list(islice((event for event in events if event.label != "idle"), count))


def test_events_are_printed_while_the_pipe_is_open_and_ctrl_c_ends_the_last(tmp_path):
    frames = recording("still 6, left 1.2, still 3, down 3")
    video, folder = write_video(tmp_path / "a.ts", frames), tmp_path / "empty"
    folder.mkdir()
    command = [*COMMAND, write_model(tmp_path / "model"), "-", "--events", "--format", "jsonl"]
    ours, theirs = socket.socketpair()  # as some programs give their children for a pipe
    pipes = {"stdin": theirs, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    environment = os.environ | {"TMPDIR": str(folder)}
    with theirs, subprocess.Popen(command, cwd=folder, env=environment, **pipes) as job, ours:
        ours.sendall(video.read_bytes())
        early = [json.loads(job.stdout.readline())["label"] for _ in range(3)]
        assert b"- has sent nothing for 5 s" in job.stderr.readline()
        job.send_signal(signal.SIGINT)
        assert job.wait(30) == 130
        assert [*early, json.loads(job.stdout.read())["label"]] == ["idle", "left", "idle", "down"]
        assert job.stderr.read() == b""
    assert not list(folder.iterdir())


def test_a_piped_recording_waits_for_a_slow_model_however_late_it_starts(
    tmp_path, slow_scoring, monkeypatch, caplog
):
    data = write_video(tmp_path / "a.ts", recording("still 2, left 12, down 8")).read_bytes()
    clock, offset = time.monotonic, [0]
    monkeypatch.setattr(time, "monotonic", lambda: clock() + offset[0])
    monkeypatch.setattr(backlog, "MOST_PAST", 11)

    class Late(io.BytesIO):
        def seekable(self):
            return False

        def read1(self, size):
            offset[0] = 100
            return super().read1(size)

    found = [event.label for event in small_model(tmp_path).watch(Late(data), stride=1.2)]
    assert (found[:2], found[-1], "dropped" in caplog.text) == (["idle", "left"], "down", False)


@pytest.mark.parametrize(("sensor", "scaling"), [("thermal", "running"), ("depth", "log")])
def test_a_sensors_sixteen_bits_can_be_piped(tmp_path, piped, sensor, scaling):
    frames = recording("still 2, left 2")
    video = write_video(tmp_path / "a.mkv", frames, codec="ffv1", pixels="gray16le")
    model = small_model(tmp_path, framing={"sensor": sensor, "scaling": scaling})
    events = [event[1:] for event in model.watch(piped(video.read_bytes()))]
    assert events == [event[1:] for event in model.watch(video)]
    assert [round(event[0]) for event in events] == [0, 2]


def test_a_pipe_that_ends_before_its_header_does_is_reported(tmp_path, piped, caplog):
    data = write_video(tmp_path / "a.mkv", recording("left 6")).read_bytes()
    for size, reported in ((len(data), False), (len(data) // 2, True)):
        list(small_model(tmp_path).watch(piped(data[:size])))
        assert ("its header gives 6.0" in caplog.text) == reported


def test_a_pipe_goes_on_after_damage_and_after_its_clock_restarts(tmp_path, piped, caplog):
    one, other = (
        write_video(tmp_path / f"{way}.ts", recording(f"still 2, {way} 4, still 2")).read_bytes()
        for way in ("left", "down")
    )
    middle = len(one) // 188 // 2 * 188
    pipe = piped(one[:middle] + one[middle + 3 * 188 :] + other)
    found = actions(small_model(tmp_path).watch(pipe), 9)
    assert (found[0].label, found[-1].label) == ("left", "down")
    assert found[-1].start == pytest.approx(10, abs=0.3)
    assert "concealed" in caplog.text


def test_an_mp4_whose_index_comes_last_is_named_as_the_cause(tmp_path, piped, capsys):
    piped(write_video(tmp_path / "a.mp4", recording("left 30")).read_bytes())
    with pytest.raises(SystemExit, match="1 clip"):
        main([str(write_model(tmp_path / "model")), "-"])
    assert "skipped -: no video arrived. Pipe MPEG-TS" in capsys.readouterr().err


def test_a_camera_that_hangs_up_or_stalls_is_reported_and_opened_again(tmp_path, caplog):
    scripts = [
        (recording(f"still 2, {way} 2"), stalls)
        for way, stalls in (("left", False), ("down", True), ("right", False))
    ]
    model = small_model(tmp_path)
    with Camera(*scripts, speed=8) as camera:
        address = camera.address.replace("//", "//ann:se@cret@") + "?token=hidden"
        found = actions(model.watch(camera=address), 3)
    assert [event.label for event in found] == ["left", "down", "right"]
    assert found[0].end < found[1].start < found[1].end < found[2].start
    assert {event.video for event in found} == {camera.address.removesuffix("/door")}
    for text in ("Opening it again", "has sent nothing for 1 s", "is back"):
        assert text in caplog.text
    assert not re.search("cret|hidden", caplog.text)


def test_a_camera_that_outruns_us_loses_whole_windows_and_that_is_said(
    tmp_path, slow_scoring, caplog
):
    model = small_model(tmp_path)
    camera = Camera((recording("left 40, still 3"), True), speed=40)
    with camera, closing(model.watch(camera=camera.address)) as events:
        found = list(takewhile(lambda event: event.label != "idle" or event.end < 40, events))
    assert {event.label for event in found} - {"idle"} == {"left"}
    assert re.search(r"outruns us: dropped \d+ window\(s\), from", caplog.text)


def test_sources_run_together_and_one_that_fails_stops_no_other(tmp_path, caplog):
    (tmp_path / "empty.mp4").write_bytes(b"")
    os.mkfifo(silent := tmp_path / "silent")
    model, threads = small_model(tmp_path), threading.active_count()
    scripts = [(recording(f"still 1, {way} 1.2, still 9"), True) for way in ("left", "down")]
    with Camera(scripts[0], speed=4) as one, Camera(scripts[1], speed=4) as other:
        others = tmp_path / "empty.mp4", silent, recording("right 1.2")
        events = model.watch(
            *others, camera=[f"one={one.address}", f"other={other.address}"], fps=10
        )
        found = {event.video: event.label for event in actions(events, 3)}
    assert found == {"one": "left", "other": "down", "frames": "right"}
    assert "empty.mp4: the file is empty" in caplog.text
    deadline = time.monotonic() + 20
    while threading.active_count() > threads:
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_lone_camera_that_never_answers_is_an_error(tmp_path):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"rtsp://127.0.0.1:{unheard.getsockname()[1]}/a"
        for camera, cause in [(address, "Connection refused"), ("/dev/null", "cannot be read")]:
            with pytest.raises(InputError, match=cause):
                list(small_model(tmp_path).watch(camera=camera))


@pytest.mark.parametrize("how", ["argument", "list.m3u8", "list.txt", "a.sdp", "pipe", "file flag"])
def test_no_camera_is_opened_unless_the_flag_names_it(tmp_path, piped, how):
    with Camera((recording("left 2"), False)) as camera:
        port = camera.address.split(":")[2].split("/")[0]
        playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nhttp://127.0.0.1:{port}/a.ts\n"
        (tmp_path / "list.m3u8").write_text(playlist + "#EXT-X-ENDLIST\n")
        (tmp_path / "list.txt").write_text(f"ffconcat version 1.0\nfile '{camera.address}'\n")
        session = (
            f"v=0\nc=IN IP4 127.0.0.1\nm=video {port} RTP/AVP 96\na=control:{camera.address}\n"
        )
        (tmp_path / "a.sdp").write_text(session)
        piped(playlist.encode() + b"#EXT-X-ENDLIST\n")
        given = {"argument": [camera.address], "pipe": ["-"]}
        given["file flag"] = ["--camera", str(tmp_path / "a.sdp")]
        with pytest.raises(SystemExit, match="error: "):
            main([str(write_model(tmp_path / "model")), *given.get(how, [str(tmp_path / how)])])
        assert camera.connections == 0
