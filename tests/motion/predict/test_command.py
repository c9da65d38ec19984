"""The arguments of `motion-predict`, and how its process ends."""

import json
import os
import re
import shlex
import signal
import socket
import subprocess
import sys

import pytest

from motion.cli import predict_main
from tests.footage import write_video
from tests.saved import recording, write_model

FLAG = re.compile(r" (--[\w-]+)")
START = "from motion.cli import predict_main; predict_main()"
IMPATIENT = "from motion.video.sources import pipes; pipes.STALL_SECONDS = 0.5; "


def test_options_stand_among_the_videos_and_a_dash_is_a_pipe(tmp_path, predict, piped):
    left = write_video(tmp_path / "left.ts", recording("left 1.2"))
    piped(write_video(tmp_path / "down.ts", recording("down 1.2")).read_bytes())
    output = predict("--top", "1", left, "--format", "jsonl", "-")
    rows = [json.loads(line) for line in output.out.splitlines()]
    found = {row["video"]: [entry["label"] for entry in row["top"]] for row in rows}
    assert found == {str(left): ["left"], "-": ["down"]}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "Missing argument 'MODEL'"),
        ("model", "name a VIDEO, - or a --camera"),
        ("model a.mp4 --upgrade", "give --upgrade and the MODEL alone"),
        ("model a.mp4 --unknown-below 0", "--unknown-below goes with --events"),
        ("model a.mp4 --events --unknown-below 2", "2 is not a share"),
        ("model a.mp4 --window 0.01", "0.01 is not a number of seconds from 0.05 up"),
        ("model a.mp4 --stride nan", "nan is not a number of seconds"),
        ("model a.mp4 --stride soon", "soon is not a number of seconds"),
        ("model a.mp4 --top 0", "0 is not a whole number from 1 up"),
        ("model a.mp4 --format xml", "xml is not one of: boris, csv, eaf, json, jsonl"),
        ("model a.mp4 --output out", "--output goes with an annotation tool's --format"),
        ("model a.mp4 --alert-after 60", "go with --alert CLASS"),
        ("model a.mp4 --alert a --alert-after a=soon", "a=soon is not SECONDS or CLASS=SECONDS"),
        ("model a.mp4 --alert a --alert-threshold a=2", "2 is not a share"),
        ("model a.mp4 --alert a --format eaf", "--format eaf has no alerts"),
        ("model a.mp4 --backend cuda", "cuda is not one of: auto"),
    ],
)
def test_a_misuse_of_the_flags_ends_with_status_2(capsys, line, message):
    with pytest.raises(SystemExit) as ended:
        predict_main(shlex.split(line))
    assert ended.value.code == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("- -", "- can be read only once"),
        ("absent.mp4", "absent.mp4 does not exist"),
        ("empty", "empty holds no videos"),
        ("a.mp4 --labels 'fly, fly,'", "--labels needs at least two classes"),
        ("a.mp4 --labels fly --labels swim", "--labels needs a text-aligned model"),
    ],
)
def test_a_wrong_input_is_named_in_one_line(tmp_path, predict, monkeypatch, line, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    (tmp_path / "a.mp4").touch()
    with pytest.raises(SystemExit, match=f"^error: {message}"):
        predict(*shlex.split(line))


def test_a_descriptors_model_needs_no_upgrade(tmp_path, predict):
    assert predict("--upgrade").out == f"{tmp_path / 'model'} runs without torch\n"
    assert not (tmp_path / "model/model.onnx").exists()


def test_help_has_examples_that_use_its_own_flags(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    predict_main(["-h"])
    options, _, examples = capsys.readouterr().out.partition("Examples")
    assert "--events" in examples
    assert set(FLAG.findall(examples)) <= set(FLAG.findall(options))


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("model --ev", ["--events"]),
        ("model - --format js", ["json", "jsonl"]),
        ("model - --backend op", ["opencv"]),
    ],
)
def test_a_shell_completes_flags_and_choices(capsys, monkeypatch, typed, offered):
    monkeypatch.setenv("_MOTION_PREDICT_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"motion-predict {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    with pytest.raises(SystemExit, match="0"):
        predict_main([])
    assert capsys.readouterr().out.split() == offered


def test_help_loads_no_heavy_library():
    code = f"import sys; {START}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, "-h"], text=True).split()
    assert "typer" in loaded
    assert not {"numpy", "pandas", "cv2", "av", "numba"} & set(loaded)


@pytest.mark.slow
def test_events_are_printed_while_the_pipe_is_open_and_ctrl_c_ends_the_last(tmp_path):
    video = write_video(tmp_path / "a.ts", recording("still 6, left 1.2, still 3, down 3"))
    empty = tmp_path / "empty"
    empty.mkdir()
    model = write_model(tmp_path / "model")
    ours, theirs = socket.socketpair()  # as some programs give their children for a pipe
    job = subprocess.Popen(
        [sys.executable, "-c", IMPATIENT + START, model, "-", "--events", "--format", "jsonl"],
        cwd=empty,
        env=os.environ | {"TMPDIR": str(empty)},
        stdin=theirs,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )
    with theirs, job, ours:
        ours.sendall(video.read_bytes())
        early = [json.loads(job.stdout.readline())["label"] for _ in range(3)]
        assert early == ["idle", "left", "idle"]
        assert b"- has sent nothing for 0.5 s" in job.stderr.readline()
        job.send_signal(signal.SIGINT)
        assert job.wait(30) == 128 + signal.SIGINT
        assert json.loads(job.stdout.read())["label"] == "down"
        assert job.stderr.read() == b""
    assert not list(empty.iterdir())


@pytest.mark.slow
def test_it_ends_quietly_when_its_reader_has_left(tmp_path):
    video = write_video(tmp_path / "a.mp4", recording("left 1.2"))
    model = write_model(tmp_path / "model")
    command = [sys.executable, "-c", START, model, video, "--events", "--format", "json"]
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "w") as pipe:
        ended = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE)
    assert ended.stderr == b""
    assert ended.returncode == 128 + signal.SIGPIPE
