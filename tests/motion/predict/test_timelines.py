"""A timeline model in `motion-predict` and in Python."""

import csv
import json
import time
from contextlib import closing

import numpy as np
import pytest

import motion
from motion import InputError
from motion.cli import predict_main
from motion.predict.live import backlog
from motion.video.sources import cameras
from tests.footage import write_video
from tests.saved import event_labels
from tests.saved_timeline import FPS, room, write_timeline_model
from tests.servers import Camera

pytestmark = pytest.mark.slow  # the model is trained

A_FALL = "still 2, walk 6, fall 2, floor 14"


@pytest.fixture
def model(tmp_path):
    return motion.load_model(write_timeline_model(tmp_path / "model"))


@pytest.fixture
def predict(tmp_path, capsys, monkeypatch):
    """Run `motion-predict` in a folder whose a.ts shows `A_FALL`."""
    monkeypatch.chdir(tmp_path)
    write_timeline_model(tmp_path / "model")
    write_video(tmp_path / "a.ts", room(A_FALL), fps=FPS)

    def run(*arguments):
        predict_main(["model", *arguments])
        return capsys.readouterr()

    return run


def objects(output):
    return [json.loads(line) for line in output.out.splitlines()]


def test_a_state_lasts_through_stillness_and_each_event_has_its_person_and_box(model, caplog):
    idle, walk, fall, floor = model.watch(room(A_FALL), fps=FPS)
    assert event_labels([idle, walk, fall, floor]) == ["idle", "walk", "fall", "floor"]
    assert [fall.start, floor.start, floor.end] == pytest.approx([8, 10, 24], abs=0.8)
    assert [idle.person, fall.person] == [None, 1]
    assert 0.2 < fall.box.left < fall.box.right < 0.8
    assert caplog.text == ""


def test_a_pipe_gives_the_events_of_its_file(tmp_path, model, piped):
    video = write_video(tmp_path / "a.ts", room(A_FALL), fps=FPS)
    from_file = [event._replace(video="pipe") for event in model.watch(video)]
    assert list(model.watch(piped(video.read_bytes()))) == from_file


def test_an_alert_comes_before_later_frames_are_read(model):
    frames = iter(room(A_FALL))
    alert = next(model.alerts(frames, classes="fall", fps=FPS))
    seconds_read = 24 - len(list(frames)) / FPS
    assert 8 < alert.time < 9.5
    assert seconds_read == pytest.approx(alert.time, abs=0.2)


def test_a_duration_is_reached_in_complete_stillness(model):
    (alert,) = model.alerts(room(A_FALL), classes="floor", after=10, fps=FPS)
    assert alert.time == pytest.approx(20, abs=0.8)
    assert alert.lasted == 10


def test_two_people_in_a_wider_picture_each_have_their_alert(model):
    frames = np.concatenate([room(A_FALL), room("still 3, walk 6, fall 2, floor 13")], axis=2)
    left, right = model.alerts(frames, classes=["fall"], fps=FPS)
    assert [left.person, right.person] == [1, 2]
    assert left.box.right < 0.5 < right.box.left


def test_a_gap_is_reported_and_ends_an_event_but_not_a_state(tmp_path, model, caplog):
    frames = room(A_FALL)
    times = [125 * number + 8000 * (number >= 18 * FPS) for number in range(len(frames))]
    video = write_video(tmp_path / "a.mkv", frames, fps=FPS, times=times)
    *_, before, after = model.watch(video)
    assert event_labels([before, after]) == ["floor", "floor"]
    assert [before.end, after.start] == pytest.approx([18, 26], abs=0.3)
    assert f"has no frames from {before.end:.2f} to 26.00 s" in caplog.text
    (alert,) = model.alerts(video, classes="floor", after=20)
    assert alert.time == pytest.approx(30, abs=0.8)


def test_whoever_lay_there_still_does_when_a_camera_is_back(model, monkeypatch, caplog):
    monkeypatch.setattr(cameras, "RETRY_SECONDS", (0.01, 0.01))
    frames = room(A_FALL)
    with Camera((frames[:-40], False), (frames[-40:], True), speed=100) as camera:
        alerts = model.alerts(camera=camera.address, classes="floor", after=9.5)
        with closing(alerts):
            assert next(alerts).person == 1
    assert "is back" in caplog.text


def test_sources_wait_for_a_slow_reader_and_lose_nothing(model, monkeypatch):
    monkeypatch.setattr(backlog, "MAX_QUEUED", 1)
    frames = room("still 2" + ", walk 4, fall 2" * 10)
    unread = iter(frames)
    events = model.watch(unread, frames[:FPS], fps=FPS)
    found = [next(events)]
    time.sleep(1)
    assert unread.__length_hint__() > len(frames) / 2
    assert event_labels([*found, *events]).count("fall") == 10


def test_an_event_is_unknown_only_below_a_threshold_that_is_given(model):
    _, walk = model.watch(room("still 2, walk 6"), fps=FPS)
    _, unknown = model.watch(room("still 2, walk 6"), fps=FPS, unknown_below=1)
    assert model.unknown_below is None
    assert unknown._replace(score=0) == walk._replace(label="unknown", score=0)
    assert unknown.score == pytest.approx(1 - walk.score, abs=1e-5)


@pytest.mark.parametrize("label", ["walk", "fall"])
@pytest.mark.parametrize("backend", ["numba", "opencv"])
def test_a_short_clip_gets_each_classs_probability(tmp_path, label, backend):
    model = motion.load_model(write_timeline_model(tmp_path), backend=backend)
    scores = model.predict(room(f"{label} 3"), fps=FPS)
    assert next(iter(scores)) == label
    assert sorted(scores) == model.classes
    assert sum(scores.values()) == pytest.approx(1)


def test_a_clip_in_which_nobody_moves_is_warned_of(model):
    with pytest.warns(UserWarning, match="nothing moves in frames"):
        scores = model.predict(room("still 3"), fps=FPS)
    assert list(scores.values()) == pytest.approx([1 / 3] * 3)


@pytest.mark.parametrize(
    ("frames", "fps", "message"),
    [
        (room("walk 3")[:1], FPS, "it has 1 frame"),
        (room("walk 3")[:2], 25, "shorter than one step"),
        (room("walk 3"), 1, "a timeline needs"),
        (room("walk 3")[..., 0].astype(np.uint16) * 4, FPS, "raw values"),
    ],
)
def test_footage_that_would_be_misread_is_refused(model, frames, fps, message):
    with pytest.raises(InputError, match=message):
        model.predict(frames, fps=fps)
    with pytest.raises(InputError, match=message):
        list(model.watch(frames, fps=fps))


def test_without_events_a_short_clip_is_one_answer_and_a_long_one_has_windows(tmp_path, predict):
    write_video(tmp_path / "short.ts", room("walk 7"), fps=FPS)
    (whole,) = objects(predict("short.ts", "--format", "jsonl", "--top", "2"))
    assert [whole["start"], whole["top"][0]["label"], len(whole["top"])] == [None, "walk", 2]

    output = predict("a.ts", "--format", "jsonl", "--window", "2", "--stride", "4")
    windows = objects(output)
    assert [window["start"] for window in windows] == [0, 4, 8, 12, 16, 20, 22]
    assert [window["top"][0]["label"] for window in windows[1:4]] == ["walk", "fall", "floor"]
    assert output.err == "warning: nothing moves in a.ts from 0.0 s, so its scores mean nothing.\n"


def test_each_format_prints_only_the_alert(predict):
    def printed(name):
        return predict("a.ts", "--alert", "fall", "--format", name).out

    (alert,) = json.loads(printed("json"))
    assert list(alert) == ["alert", "video", "time", "label", "score", "person", "box", "lasted"]
    assert json.loads(printed("jsonl")) == alert
    assert printed("csv").splitlines() == [
        "video,time,label,score,person,left,top,right,bottom,lasted",
        ",".join(map(str, ["a.ts", alert["time"], "fall", alert["score"], 1, *alert["box"], 0.0])),
    ]
    (line,) = printed("text").splitlines()
    assert line.startswith(f"ALERT  a.ts  {alert['time']:.1f} s")
    assert "fall  (person 1, " in line


def test_among_events_an_alert_is_a_row_with_no_end(predict):
    alone = predict("a.ts", "--events", "--format", "csv").out
    alerts = ["--alert", "fall", "--alert", "floor", "--alert-after", "floor=10"]
    both = predict("a.ts", "--events", "--format", "csv", *alerts).out
    rows = list(csv.reader(both.splitlines()))
    assert [row for row in rows if row[2]] == list(csv.reader(alone.splitlines()))
    assert [(row[3], len(row)) for row in rows if not row[2]] == [("fall", 5), ("floor", 5)]


def test_a_report_has_the_events_while_only_alerts_are_printed(tmp_path, predict):
    output = predict("a.ts", "--alert", "fall", "--alert-threshold", "fall=1", "--report", "r.html")
    budgets = csv.DictReader((tmp_path / "r.csv").read_text().splitlines())
    seconds = {row["label"]: float(row["seconds"]) for row in budgets}
    assert output.out == ""
    assert seconds["floor"] == pytest.approx(14, abs=0.8)


def test_an_unknown_class_is_refused_before_a_camera_is_opened(predict):
    with Camera((room("walk 1"), False)) as camera:
        with pytest.raises(SystemExit, match=r"no class 'a=b'.*: fall, floor, walk"):
            predict("--camera", camera.address, "--alert", "fall", "--alert-after", "a=b=5")
        assert camera.connections == 0


def test_the_options_of_window_models_work_or_say_that_they_do_not_apply(predict):
    assert predict("--upgrade").out == "model runs without torch\n"
    output = predict("a.ts", "--events", "--window", "2")
    assert output.out == predict("a.ts", "--events").out
    assert "a window or a stride is not used" in output.err
    with pytest.raises(SystemExit, match="--labels needs a text-aligned model"):
        predict("a.ts", "--labels", "a,b")


def test_weights_for_other_classes_are_refused(tmp_path):
    path = write_timeline_model(tmp_path) / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"classes": ["a", "b"]}))
    with pytest.raises(InputError, match="is damaged, or is another model's"):
        motion.load_model(tmp_path)
