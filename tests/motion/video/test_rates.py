"""Motion is measured against time, whatever the camera's rate."""

import json
from fractions import Fraction

import numpy as np
import pytest

import motion
from motion import InputError
from motion.cli import predict_main as predict
from motion.predict.live import blanks
from motion.video import interpolation
from motion.video.framing import Footage
from motion.video.picture import Picture
from motion.video.retiming import interpolate
from tests.footage import saved, sliding, texture, write_video
from tests.saved import recording, small_model, write_model

SIZES = {"flow": {"frames": 6, "size": (96, 128)}, "mhi": {"frames": 6, "size": (96, 128)}}
AT_20 = SIZES | {"footage": {"fps": 20}}


def crossing(fps, seconds=1.0):
    """A textured square that moves right by 60 pixels a second, over a dark ground."""
    frames = np.full((round(seconds * fps) + 1, 96, 128), 10, np.uint8)
    for number, frame in enumerate(frames):
        left = 10 + round(60 * number / fps)
        frame[28:68, left : left + 40] = texture(40, 40, channels=1) // 2 + 110
    return frames


def ticks(times, duration, fps):
    first, *rest = (Picture(np.full((2, 2), n), time, duration) for n, time in enumerate(times))
    return list(interpolate(first, iter(rest), fps))


@pytest.mark.parametrize("fps", [10, 12, 30, 60])
def test_flow_and_the_mhi_are_those_of_a_camera_at_the_rate(fps):
    _, wanted = motion.extract(crossing(20), SIZES)
    flow, mhi = motion.extract(crossing(fps), AT_20, fps=fps)
    speeds = [np.median(x[x > 0.5]) for x in flow[:, 0, 38:58]]
    assert speeds == pytest.approx([60 / 20] * 6, rel=0.15)
    assert np.abs(mhi - wanted).sum() < 0.12 * wanted.sum()


def test_a_recipe_that_names_a_higher_rate_repeats_no_frame_unless_it_is_the_papers(recwarn):
    def stills(**recipe):
        flow, _ = motion.extract(crossing(10), SIZES | {"fps": 20} | recipe, fps=10)
        return int((np.abs(flow[:, :, 20:76]).max(axis=(1, 2, 3)) < 0.5).sum())

    with pytest.warns(UserWarning, match="repeated frames"):
        assert stills(footage=None) >= 2
    assert stills() == 0


@pytest.mark.parametrize(
    ("own", "fps", "step"), [(30_000 / 1001, 30, 1), (24, 25, 1), (59.94, 30, 2), (50, 25, 2)]
)
def test_nearly_equal_rates_take_real_frames_evenly(own, fps, step):
    found = ticks([round(n / own, 3) for n in range(3000)], 1 / own, fps)
    assert [x.frame[0, 0] for x in found] == list(range(0, 3000, step))
    assert not any(x.between for x in found)


@pytest.mark.parametrize(("own", "fps"), [(25, 30), (30, 25), (24, 30), (60, 25)])
def test_the_usual_rates_are_brought_together_without_the_cost_of_flow(own, fps, monkeypatch):
    monkeypatch.delattr(interpolation, "dis_flow")
    recipe = {"flow": {"frames": 24, "size": (96, 128)}, "mhi": None, "footage": {"fps": fps}}
    flow, _ = motion.extract(crossing(own), recipe, fps=own)
    speeds = [np.median(x[x > 0.5]) for x in flow[:, 0, 38:58]]
    assert np.mean(speeds) == pytest.approx(60 / fps, rel=0.05)


def test_a_dropped_frame_is_filled_in_but_not_a_long_gap():
    found = ticks([0, 0.1, 0.2, 0.4, 0.51, 9.0, 9.1], 0.1, 10)
    assert [x.time for x in found] == pytest.approx([0, 0.1, 0.2, 0.3, 0.4, 0.51, 9.0, 9.1])
    assert [bool(x.between) for x in found] == [False] * 3 + [True] + [False] * 4


def test_the_frames_own_times_count_where_the_header_is_wrong():
    found = ticks(np.arange(11) / 10, 1 / 1000, 20)
    assert [x.time for x in found] == pytest.approx(np.arange(21) / 20)


def test_footage_that_is_too_slow_to_follow_is_refused():
    with pytest.raises(InputError, match="2 frames a second, too few to tell its motion at 20"):
        motion.extract(crossing(2), AT_20, fps=2)


@pytest.mark.parametrize("size", [8, (11, 60)])
def test_the_smallest_streams_can_be_interpolated(size, recwarn):
    recipe = AT_20 | {"flow": None, "mhi": {"size": size}}
    assert motion.extract(crossing(10), recipe, fps=10)[1].any()


@pytest.mark.parametrize("private", [False, True])
def test_a_model_gives_footage_at_twice_its_rate_the_same_scores(tmp_path, private, recwarn):
    model = small_model(tmp_path, private=private, framing={"footage": Footage(fps=10)})
    fast = sliding(24, dx=-1)
    assert model.predict(fast, fps=20) == model.predict(fast[::2], fps=10)
    fast = sliding(100, dx=-1)
    events = [x[3:] for x in model.watch(fast, fps=20)]
    assert events == [x[3:] for x in model.watch(fast[::2], fps=10)] != []


def test_files_and_pipes_are_walked_at_the_models_rate(tmp_path, capsys, piped):
    def scores(source):
        predict([str(model), str(source), "--format", "json", "--top", "1"])
        rows = json.loads(capsys.readouterr().out)
        return [(x["start"], x["top"][0]["label"], round(x["top"][0]["score"], 2)) for x in rows]

    model = write_model(tmp_path / "model", framing={"footage": Footage(fps=10)})
    fast, lossless = sliding(72, dx=-1), {"codec": "ffv1", "pixels": "bgr0"}
    wanted = scores(write_video(tmp_path / "a.mkv", fast[::2], fps=10, **lossless))
    video = write_video(tmp_path / "b.mkv", fast, fps=Fraction(20), **lossless)
    piped(video.read_bytes())
    assert len(wanted) == 3
    assert scores(video) == scores("-") == wanted


def test_footage_that_states_no_rate_is_taken_to_be_at_the_models(tmp_path, caplog):
    frames = recording("still 2, left 1.2")
    model = small_model(tmp_path, framing={"footage": Footage(fps=10)})
    assert list(model.watch(frames)) == list(model.watch(frames, fps=10))
    assert "taken for 10" in caplog.text
    with pytest.warns(UserWarning, match="no frame rate"):
        assert model.predict(saved(tmp_path / "a.npy", frames)) == model.predict(frames, fps=10)


def test_a_wide_picture_loses_no_more_to_a_crop_than_the_usual_one():
    wide = np.full((12, 48, 128), 10, np.uint8)
    wide[:, 10:38, 4:20] = sliding(12, 28, 16, dx=2, channels=1)
    recipe = {"fit": "crop", "flow": None, "mhi": {"size": (48, 64)}}
    assert motion.extract(wide, recipe | {"footage": {"aspect": 1.33}})[1].any()
    with pytest.warns(UserWarning, match="blank MHI"):
        assert not motion.extract(wide, recipe)[1].any()


def test_one_long_training_clip_does_not_make_a_long_video_one_window(tmp_path, capsys):
    model = write_model(tmp_path / "model", longest_seconds=100)
    video = write_video(tmp_path / "a.mp4", recording("left 3.6, down 3.6"))
    predict([str(model), str(video), "--format", "json"])
    labels = [row["top"][0]["label"] for row in json.loads(capsys.readouterr().out)]
    assert labels == ["left"] * 3 + ["down"] * 3


def faint(count):
    """Frames that move too slowly for the MHI."""
    phases = (np.arange(64) + np.arange(count)[:, None]) * 2 * np.pi / 32
    rows = (128 + 60 * np.sin(phases)).astype(np.uint8)
    return np.broadcast_to(rows[:, None, :, None], (count, 48, 64, 3))


@pytest.mark.parametrize("as_file", [True, False])
def test_events_warn_of_a_blank_mhi_only_if_all_windows_have_one(tmp_path, caplog, as_file):
    def warned(frames):
        caplog.clear()
        source = write_video(tmp_path / "a.mp4", frames) if as_file else frames
        assert [x for x in small_model(tmp_path).watch(source, fps=10) if x.label != "idle"]
        return "blank MHI" in caplog.text

    assert not warned(np.concatenate([faint(30), recording("left 4")]))
    assert warned(faint(30))


def test_an_endless_source_is_called_blank_once_it_has_shown_enough():
    windows = blanks.BlankWindows()
    for _ in range(blanks.ENOUGH_WINDOWS):
        assert not windows.flaws(ended=False)
        windows.add(set(blanks.BLANKS))
    assert windows.flaws(ended=False) == blanks.BLANKS
