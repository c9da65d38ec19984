"""Bouts of motion, and the events that their windows are joined into."""

import gc
import tracemalloc
from itertools import chain, cycle, islice

import numpy as np
import pytest

from motion.predict.events import EventJoiner
from motion.predict.windows.spacing import WindowSpacing
from motion.video import picture
from tests.footage import texture, write_video
from tests.saved import event_labels, recording, small_model


def timeline(events):
    return [(event.label, round(event.start, 1), round(event.end, 1)) for event in events]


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
    assert event_labels(small_model(tmp_path).watch(frames, fps=10)) == ["left"]


def test_cuts_noise_and_dusk_are_idle(tmp_path):
    scenes = np.stack([texture(192, 256, seed, channels=1) for seed in range(3)]).repeat(40, axis=0)
    dusk = np.linspace(1, 0.7, len(scenes))[:, None, None]
    noise = np.random.default_rng(0).normal(0, 10, scenes.shape)
    frames = (scenes * dusk + noise).clip(0, 255).astype(np.uint8)
    assert timeline(small_model(tmp_path).watch(frames, fps=10)) == [("idle", 0, 12)]


def test_a_quick_change_of_exposure_is_idle(tmp_path):
    gains = np.interp(np.arange(100), [20, 32, 60, 72], [1, 0.3, 0.3, 1])[:, None, None, None]
    frames = (texture(192, 256) * gains).astype(np.uint8)
    assert event_labels(small_model(tmp_path).watch(frames, fps=25)) == ["idle"]


def test_a_thermal_cameras_noise_and_scale_are_idle(tmp_path):
    room = texture(96, 128, channels=1)[None].repeat(150, axis=0) * 4.0 + 29_000
    for number in range(50, 75):  # a warm body crosses
        left = 3 * number - 140
        room[number, 30:70, left : left + 20] += 2500
    frames = np.random.default_rng(0).normal(room, 5).astype(np.uint16)
    model = small_model(tmp_path, framing={"sensor": "thermal", "scaling": "running"})
    moving = [event for event in model.watch(frames, fps=10) if event.label != "idle"]
    assert moving[0].start == pytest.approx(5, abs=0.5)
    assert moving[-1].end == pytest.approx(7.5, abs=0.5)


def test_motion_of_no_class_is_unknown_by_the_models_threshold(tmp_path, caplog):
    frames = recording("left 1.2, still 2, aslant 1.2")
    model = small_model(tmp_path)
    best = max(model.predict(frames[-12:]).values())
    events = list(model.watch(frames, fps=10))
    assert event_labels(events) == ["left", "idle", "unknown"]
    assert events[-1].score == pytest.approx(1 - best, abs=0.1)

    assert "unknown" not in event_labels(model.watch(frames, fps=10, unknown_below=0))
    assert "no event will be unknown" not in caplog.text

    no_threshold = small_model(tmp_path, unknown_below=None)
    assert "unknown" not in event_labels(no_threshold.watch(frames, fps=10))
    assert "no event will be unknown" in caplog.text


@pytest.mark.parametrize(
    ("windows", "wanted"),
    [
        ("aabaa", [(0, 7, "a", 0.74)]),
        ("baaa", [(0, 6, "a", 0.7)]),
        ("aaa?bbb", [(0, 5, "a", 0.8), (5, 9, "b", 0.9)]),
        ("aa??", [(0, 3, "a", 0.9), (3, 6, "unknown", 0.5)]),
        ("a-aa", [(0, 6, "a", 0.9)]),
        ("a---a", [(0, 3, "a", 0.9), (4, 7, "a", 0.9)]),
    ],
)
def test_one_window_does_not_end_an_event_and_none_spans_what_was_dropped(windows, wanted):
    """A letter is a window's class. `?` could be either, and `-` was dropped."""
    spacing = WindowSpacing(window=3, stride=1, max_uncut=3)
    joiner = EventJoiner("video", ["a", "b"], spacing, unknown_below=0.6)
    events = []
    for start, letter in enumerate(windows):
        if letter == "-":
            joiner.miss_windows()
        else:
            p_of_a = {"a": 0.9, "b": 0.1, "?": 0.5}[letter]
            events += joiner.add(start, start + 3, np.array([p_of_a, 1 - p_of_a]))
    events += joiner.close()
    assert [(event.start, event.end, event.label, event.score) for event in events] == wanted


def test_an_event_comes_within_a_second_of_its_end(tmp_path):
    frames = iter(recording("left 1.2, still 10"))
    event = next(small_model(tmp_path).watch(frames, fps=10))
    n_unread = len(list(frames))
    assert event.label == "left"
    assert n_unread >= 90


def test_no_event_covers_a_gap_in_the_frames(tmp_path, caplog):
    times = [100 * number for number in chain(range(30), range(36_000, 36_030))]
    video = write_video(tmp_path / "a.mkv", recording("left 6"), times=times)
    found = timeline(small_model(tmp_path).watch(video))
    assert found == [("left", 0.1, 2.9), ("left", 3600, 3602.9)]
    assert "has no frames from 3.00 to 3600.00 s" in caplog.text


def test_a_recording_may_pass_the_limit_on_a_clips_frames(tmp_path, monkeypatch):
    model = small_model(tmp_path)
    video = write_video(tmp_path / "a.mp4", recording("left 1.2, still 2, right 1.2"))
    monkeypatch.setattr(picture, "MAX_FRAMES", 20)
    assert event_labels(model.watch(video)) == ["left", "idle", "right"]


def test_an_endless_sources_memory_stays_flat(tmp_path):
    frames = recording("left 3.2, still 1.6")
    long_bout = [frames[:32]] * 6
    endless = chain(frames, frames, *long_bout, cycle(frames))
    events = small_model(tmp_path).watch(endless, fps=10, stride=1.2)
    sizes = []
    gc.freeze()  # so that collecting does not walk all that other tests have imported
    tracemalloc.start()
    try:
        for _ in islice(events, 10):
            gc.collect()
            size, _peak = tracemalloc.get_traced_memory()
            sizes.append(size)
    finally:
        tracemalloc.stop()
        gc.unfreeze()
    assert max(sizes[4:]) < max(sizes[:4]) + 100_000
