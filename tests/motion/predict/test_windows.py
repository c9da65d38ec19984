"""Windows of files and pipes, and the events that they are joined into."""

import csv
import gc
import json
import tracemalloc
import weakref
from itertools import chain, cycle, islice

import numpy as np
import pytest

from motion import InputError
from motion.cli import predict_main as main
from motion.kernels import farneback
from motion.predict import windows
from motion.predict.descriptors import DescriptorsModel
from motion.predict.joining import Joiner
from motion.predict.watcher import Watcher
from motion.predict.windows import Cutter, Pace, moments_of
from motion.streams.extractor import Extractor
from motion.video import picture
from motion.video.sources.memory import MemorySource
from tests.footage import texture, write_video
from tests.saved import recording, small_model, write_model


@pytest.fixture
def predict(tmp_path, capsys):
    def run(*arguments, **changes):
        model = write_model(tmp_path / "model", **changes)
        main([str(model), *map(str, arguments)])
        return capsys.readouterr()

    return run


def timeline(events):
    return [(x.label, round(x.start, 1), round(x.end, 1)) for x in events]


def labels(events):
    return [event.label for event in events]


def scores(text):
    rows = json.loads(text)
    return {(r["start"], r["end"], x["label"]): x["score"] for r in rows for x in r["top"]}


@pytest.mark.parametrize("private", [False, True])
def test_windows_of_one_pass_are_those_of_segments(tmp_path, predict, monkeypatch, private):
    video = write_video(tmp_path / "a.mp4", recording("left 1.5, down 2.2"))
    options = [video, "--format", "json", "--stride", "0.37"]
    ours = scores(predict(*options, private=private).out)
    monkeypatch.setattr(Watcher, "_in_one_pass", lambda *_: False)
    assert len(ours) == 8 * 3
    assert ours == scores(predict(*options, private=private).out)


@pytest.mark.parametrize("script", ["left 1.4", "left 1.5, down 2.2"])
def test_a_pipe_gets_the_answer_of_its_file(tmp_path, predict, piped, script):
    video = write_video(tmp_path / "a.ts", recording(script))
    piped(video.read_bytes())
    assert scores(predict("-", "--format", "json").out) == scores(
        predict(video, "--format", "json").out
    )


def test_overlapping_windows_compute_each_pairs_flow_once(tmp_path, predict, monkeypatch):
    seen, real = [], farneback.flow

    def counted(before, after, pairs, *rest):
        seen.extend(before[i].tobytes() + after[j].tobytes() for i, j in pairs)
        return real(before, after, pairs, *rest)

    video = write_video(tmp_path / "a.mp4", recording("left 3"))
    write_model(tmp_path / "fitted")
    monkeypatch.setattr(farneback, "flow", counted)
    assert len(scores(predict(video, "--stride", "0.1", "--format", "json").out)) == 19 * 3
    assert len(seen) == len(set(seen)) == 29


@pytest.mark.parametrize("stride", ["1.2", "1.3"], ids=["in one pass", "one by one"])
def test_a_window_with_no_frames_is_named_and_the_rest_go_on(tmp_path, predict, stride):
    times = [100 * n for n in chain(range(12), range(39, 63))]
    video = write_video(tmp_path / "a.mkv", recording("left 1.2, down 2.4"), times=times)
    out, errors = predict(video, "--format", "csv", "--top", "1", "--stride", stride)
    found = [row["label"] for row in csv.DictReader(out.splitlines())]
    assert (found[0], found[-1]) == ("left", "down")
    assert f"warning: {video} has no frames from {stride}0 to " in errors


def test_only_a_clip_in_which_nothing_moves_gets_that_warning(tmp_path, predict):
    for name in ("still", "left", "slow"):
        write_video(tmp_path / f"in/{name}.mp4", recording(f"{name} 1.4"))
    out, errors = predict(tmp_path / "in")
    assert len(out.splitlines()) == 3 * 4
    assert [line for line in errors.splitlines() if "nothing moves" in line] == [
        f"warning: nothing moves in {tmp_path}/in/still.mp4, so its scores mean nothing."
    ]


def test_events_have_the_times_of_their_actions_and_stillness_is_idle(tmp_path):
    frames = recording("still 2, left 1.2, still 3, down 4, right 4, still 2")
    assert timeline(small_model(tmp_path).watch(frames, fps=10)) == [
        ("idle", 0, 2),
        ("left", 2, 3.1),
        ("idle", 3.1, 6.2),
        ("down", 6.2, pytest.approx(10.2, abs=0.6)),
        ("right", pytest.approx(10.2, abs=0.6), 14.1),
        ("idle", 14.1, 16.2),
    ]


def test_a_short_pause_does_not_end_an_action(tmp_path):
    frames = recording("left 2, still 0.4, left 2")
    assert labels(small_model(tmp_path).watch(frames, fps=10)) == ["left"]


def test_cuts_noise_and_dusk_are_idle(tmp_path):
    scenes = np.stack([texture(192, 256, seed) for seed in range(3)]).repeat(40, axis=0)
    dusk = np.linspace(1, 0.7, len(scenes))[:, None, None, None]
    noise = np.random.default_rng(0).normal(0, 10, (*scenes.shape[:3], 1))
    frames = (scenes * dusk + noise).clip(0, 255).astype(np.uint8)
    assert timeline(small_model(tmp_path).watch(frames, fps=10)) == [("idle", 0, 12)]


def test_a_quick_change_of_exposure_is_idle(tmp_path):
    gains = np.interp(np.arange(100), [20, 32, 60, 72], [1, 0.3, 0.3, 1])[:, None, None, None]
    frames = (texture(192, 256) * gains).astype(np.uint8)
    assert labels(small_model(tmp_path).watch(frames, fps=25)) == ["idle"]


def test_a_thermal_cameras_noise_and_scale_are_idle(tmp_path):
    room = texture(96, 128, channels=1)[None].repeat(150, axis=0) * 4.0 + 29_000
    for number in range(50, 75):
        room[number, 30:70, 3 * number - 140 : 3 * number - 120] += 2500
    frames = np.random.default_rng(0).normal(room, 5).astype(np.uint16)
    model = small_model(tmp_path, framing={"sensor": "thermal", "scaling": "running"})
    moving = [x for x in model.watch(frames, fps=10) if x.label != "idle"]
    assert (moving[0].start, moving[-1].end) == pytest.approx((5, 7.5), abs=0.5)


def test_frames_that_raise_end_their_own_source_alone(tmp_path):
    def unplugged():
        yield from recording("left 1.2")
        raise ConnectionError("unplugged")

    found, events = [], small_model(tmp_path).watch(unplugged(), recording("down 3"), fps=10)
    with pytest.raises(InputError, match=r"frames 1: .*ConnectionError\('unplugged'\)") as error:
        found.extend(events)
    assert sorted((x.video, x.label) for x in found) == [("frames 1", "left"), ("frames 2", "down")]
    assert isinstance(error.value.__cause__, ConnectionError)


def test_motion_of_no_class_is_unknown_by_the_models_threshold(tmp_path, caplog):
    frames = recording("left 1.2, still 2, aslant 1.2")
    model = small_model(tmp_path)
    best = max(model.predict(frames[-12:]).values())
    assert labels(events := list(model.watch(frames, fps=10))) == ["left", "idle", "unknown"]
    assert events[-1].score == pytest.approx(1 - best, abs=0.1)
    assert "unknown" not in labels(model.watch(frames, fps=10, unknown_below=0))
    assert "no event will be unknown" not in caplog.text
    assert "unknown" not in labels(small_model(tmp_path, unknown_below=None).watch(frames, fps=10))
    assert "no event will be unknown" in caplog.text


def joined(guesses, missed=()):
    joiner, events = Joiner("v", ["a", "b"], Pace(3, 1, 3), 0.6), []
    for start, guess in enumerate(guesses):
        if start in missed:
            joiner.missed()
        else:
            share = {"a": 0.9, "b": 0.1, "?": 0.5}[guess]
            events += joiner.add(start, start + 3, np.array([share, 1 - share]))
    return [event[1:] for event in [*events, *joiner.close()]]


def test_one_window_does_not_end_an_event_and_none_spans_what_was_dropped():
    assert joined("aabaa") == [(0, 7, "a", 0.74)]
    assert joined("baaa") == [(0, 6, "a", 0.7)]
    assert joined("aaa?bbb") == [(0, 5, "a", 0.8), (5, 9, "b", 0.9)]
    assert joined("aa??") == [(0, 3, "a", 0.9), (3, 6, "unknown", 0.5)]
    assert joined("aaaa", missed=[1]) == [(0, 6, "a", 0.9)]
    assert joined("aaaaa", missed=[1, 2, 3]) == [(0, 3, "a", 0.9), (4, 7, "a", 0.9)]


def test_an_event_comes_within_a_second_of_its_end(tmp_path):
    frames = iter(recording("left 1.2, still 10"))
    event = next(small_model(tmp_path).watch(frames, fps=10))
    assert (event.label, len(list(frames)) >= 90) == ("left", True)


def test_no_event_covers_a_gap_in_the_frames(tmp_path, caplog):
    times = [100 * n for n in chain(range(30), range(36_000, 36_030))]
    video = write_video(tmp_path / "a.mkv", recording("left 6"), times=times)
    found = timeline(small_model(tmp_path).watch(video))
    assert found == [("left", 0.1, 2.9), ("left", 3600, 3602.9)]
    assert "has no frames from 3.00 to 3600.00 s" in caplog.text


def test_a_stream_may_pass_the_limit_on_a_clips_frames_and_its_memory_stays_flat(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(picture, "MAX_FRAMES", 100)
    model, sizes = small_model(tmp_path), []
    frames = recording("left 3.2, still 1.6, right 3.2")
    assert labels(model.watch(write_video(tmp_path / "a.mp4", [*frames, *frames])))[-1] == "right"
    tracemalloc.start()
    try:
        endless = chain(*[frames] * 3, *[frames[:32]] * 6, cycle(frames))
        for _ in islice(model.watch(endless, fps=10), 12):
            gc.collect()
            sizes.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert max(sizes[6:]) < max(sizes[:6]) + 100_000


def test_a_private_model_holds_no_picture_but_the_latest_nor_raw_flow_for_later(tmp_path):
    streams = DescriptorsModel.load(write_model(tmp_path, private=True)).streams
    cutter, pictures, flows, cut = Cutter(Extractor(streams), Pace(1, 1, 1), 0), [], [], []
    feed = MemorySource(recording("left 5"))
    for moment in moments_of(feed.whole(streams[0].at_source_rate(10), set()), streams):
        cutter.add(moment)
        cut += cutter.due(moment.time)
        pictures += map(weakref.ref, moment.frames)
        flows += map(weakref.ref, moment.outputs.values())
        assert sum(x() is not None for x in pictures) == 1
        assert sum(x() is not None for x in flows) <= 12
    assert [[x.shape for x in window.stored()] for window in cut] == [[(8, 2, 24, 24)]] * 4


def test_a_window_that_would_not_fit_in_memory_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(windows, "MEMORY_BYTES", 50_000)
    with pytest.raises(InputError, match="Make the window shorter"):
        list(small_model(tmp_path).watch(recording("left 5"), fps=10, window=4))


def test_each_format_has_the_same_events_and_keeps_text_as_text(tmp_path, predict, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_video(tmp_path / "=1+1.mp4", recording("still 2, left 1.2"))
    out = {
        form: predict("=1+1.mp4", "--events", "--f", form).out
        for form in ("text", "csv", "json", "jsonl")
    }
    idle, left = rows = json.loads(out["json"])
    assert idle == {"video": "=1+1.mp4", "start": 0, "end": 2, "label": "idle", "score": 1}
    assert out["json"] == json.dumps(rows, indent=1) + "\n"
    assert list(map(json.loads, out["jsonl"].splitlines())) == rows
    assert out["csv"].splitlines() == [
        "video,start,end,label,score",
        "'=1+1.mp4,0.0,2.0,idle,1.0",
        f"'=1+1.mp4,2.0,3.1,left,{left['score']}",
    ]
    assert out["text"].splitlines()[0] == "=1+1.mp4  0.0-2.0 s  100.0%  idle"
