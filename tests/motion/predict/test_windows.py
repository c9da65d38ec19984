"""How files and pipes are walked in windows."""

import csv
import json
import weakref
from itertools import chain

import pytest

from motion import InputError
from motion.kernels import farneback
from motion.predict.saved.loader import open_model
from motion.predict.saved.settings import ModelConfig
from motion.predict.windows import cutter as cutting
from motion.predict.windows.frames import reduce_frames
from motion.predict.windows.sliding import SlidingWindows
from motion.predict.windows.spacing import WindowSpacing, bout_spacing, video_spacing
from motion.streams.extractor import Extractor
from motion.video.sources.memory import MemorySource
from tests.footage import write_video
from tests.saved import WAYS, recording, small_model, write_model


def scores(output):
    """Return each score of some JSON output, by its window's start and end and its label."""
    found = {}
    for row in json.loads(output.out):
        for entry in row["top"]:
            found[row["start"], row["end"], entry["label"]] = entry["score"]
    return found


def n_alive(references):
    return sum(reference() is not None for reference in references)


@pytest.mark.parametrize(
    ("lengths", "window", "for_videos", "for_bouts"),
    [
        ({}, None, (10, 10, 10), (10, 10 / 3, 10)),
        ({"usual_seconds": 3, "longest_seconds": 4}, None, (3, 3, 4), (3, 1, 4)),
        ({"usual_seconds": 3, "longest_seconds": 60}, None, (3, 3, 9), (3, 1, 6)),
        ({"usual_seconds": 3, "longest_seconds": 60}, 6, (6, 6, 6), (6, 2, 6)),
    ],
)
def test_windows_follow_the_training_clips_or_the_user(lengths, window, for_videos, for_bouts):
    config = ModelConfig(**lengths)
    assert video_spacing(config, window, stride=None) == for_videos
    assert bout_spacing(config, window, stride=None) == for_bouts


@pytest.mark.parametrize("private", [False, True])
def test_windows_of_one_pass_are_those_of_segments(tmp_path, predict, monkeypatch, private):
    video = write_video(tmp_path / "a.mp4", recording("left 1.5, down 2.2"))
    options = [video, "--format", "json", "--stride", "0.37"]
    in_one_pass = scores(predict(*options, private=private))
    monkeypatch.setattr(SlidingWindows, "_suits_one_pass", lambda _: False)
    as_segments = scores(predict(*options, private=private))
    assert len(in_one_pass) == 8 * len(WAYS)
    assert in_one_pass == as_segments


@pytest.mark.parametrize("script", ["left 1.4", "left 1.5, down 2.2"])
def test_a_pipe_gets_the_answer_of_its_file(tmp_path, predict, piped, script):
    video = write_video(tmp_path / "a.ts", recording(script))
    piped(video.read_bytes())
    assert scores(predict("-", "--format", "json")) == scores(predict(video, "--format", "json"))


def test_overlapping_windows_compute_each_pairs_flow_once(tmp_path, predict, monkeypatch):
    computed = []
    real_flow = farneback.flow

    def counted_flow(before, after, pairs, *arguments, **options):
        computed.extend(before[i].tobytes() + after[j].tobytes() for i, j in pairs)
        return real_flow(before, after, pairs, *arguments, **options)

    video = write_video(tmp_path / "a.mp4", recording("left 3"))
    write_model(tmp_path / "fitted")  # so that the flow of its training is not counted
    monkeypatch.setattr(farneback, "flow", counted_flow)
    assert len(scores(predict(video, "--stride", "0.1", "--format", "json"))) == 19 * len(WAYS)
    assert len(computed) == 29
    assert len(set(computed)) == 29


@pytest.mark.parametrize("stride", ["1.2", "1.3"], ids=["in one pass", "as segments"])
def test_a_window_with_no_frames_is_named_and_the_rest_go_on(tmp_path, predict, stride):
    times = [100 * number for number in chain(range(12), range(39, 63))]
    video = write_video(tmp_path / "a.mkv", recording("left 1.2, down 2.4"), times=times)
    output = predict(video, "--format", "csv", "--top", "1", "--stride", stride)
    found = [row["label"] for row in csv.DictReader(output.out.splitlines())]
    assert found[0] == "left"
    assert found[-1] == "down"
    assert f"warning: {video} has no frames from {stride}0 to " in output.err


def test_only_a_clip_in_which_nothing_moves_gets_that_warning(tmp_path, predict):
    for name in ("still", "left", "slow"):
        write_video(tmp_path / f"in/{name}.mp4", recording(f"{name} 1.4"))
    output = predict(tmp_path / "in")
    assert len(output.out.splitlines()) == 3 * (1 + len(WAYS))
    assert [line for line in output.err.splitlines() if "nothing moves" in line] == [
        f"warning: nothing moves in {tmp_path}/in/still.mp4, so its scores mean nothing."
    ]


def test_a_private_model_holds_no_picture_but_the_latest_nor_raw_flow_for_later(tmp_path):
    streams = open_model(write_model(tmp_path, private=True)).streams
    spacing = WindowSpacing(window=1, stride=1, max_uncut=1)
    cutter = cutting.WindowCutter(Extractor(streams), spacing, start=0)
    pictures = MemorySource(recording("left 5")).decode(streams[0].at_source_rate(10))
    images, flows, windows = [], [], []
    for frame in reduce_frames(pictures, streams):
        cutter.add(frame)
        windows += cutter.cut_until(frame.time)
        images += map(weakref.ref, frame.images)
        flows += map(weakref.ref, frame.pair_outputs.values())
        assert n_alive(images) == 1
        assert n_alive(flows) <= 12

    assert len(windows) == 4
    for window in windows:
        (protected,) = window.compute_streams()
        assert protected.stored.shape == (8, 2, 24, 24)


def test_a_window_that_would_not_fit_in_memory_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(cutting, "MEMORY_BYTES", 50_000)
    with pytest.raises(InputError, match="Make the window shorter"):
        list(small_model(tmp_path).watch(recording("left 5"), fps=10, window=4))
