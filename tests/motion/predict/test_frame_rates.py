"""A model sees footage at its own rate, whatever the camera's."""

import json

import pytest

from motion.cli import predict_main as predict
from motion.video.framing import FootageStats
from tests.footage import LOSSLESS, saved, sliding, write_video
from tests.saved import recording, small_model, write_model


@pytest.mark.parametrize("private", [False, True])
def test_a_model_gives_footage_at_twice_its_rate_the_same_scores(tmp_path, private, recwarn):
    model = small_model(tmp_path, private=private, framing={"footage": FootageStats(fps=10)})
    fast = sliding(24, dx=-1)
    assert model.predict(fast, fps=20) == model.predict(fast[::2], fps=10)
    fast = sliding(100, dx=-1)
    at_20 = [(event.label, event.score) for event in model.watch(fast, fps=20)]
    at_10 = [(event.label, event.score) for event in model.watch(fast[::2], fps=10)]
    assert at_10
    assert at_20 == at_10


def test_files_and_pipes_are_walked_at_the_models_rate(tmp_path, capsys, piped):
    model = write_model(tmp_path / "model", framing={"footage": FootageStats(fps=10)})

    def windows(source):
        predict([str(model), str(source), "--format", "json", "--top", "1"])
        found = []
        for row in json.loads(capsys.readouterr().out):
            (best,) = row["top"]
            found.append((row["start"], best["label"], round(best["score"], 2)))
        return found

    fast = sliding(72, dx=-1)
    expected = windows(write_video(tmp_path / "a.mkv", fast[::2], fps=10, **LOSSLESS))
    assert len(expected) == 3
    video = write_video(tmp_path / "b.mkv", fast, fps=20, **LOSSLESS)
    assert windows(video) == expected
    piped(video.read_bytes())
    assert windows("-") == expected


def test_footage_that_states_no_rate_is_taken_to_be_at_the_models(tmp_path, caplog):
    frames = recording("still 2, left 1.2")
    model = small_model(tmp_path, framing={"footage": FootageStats(fps=10)})
    assert list(model.watch(frames)) == list(model.watch(frames, fps=10))
    assert "taken for 10" in caplog.text
    with pytest.warns(UserWarning, match="no frame rate"):
        assert model.predict(saved(tmp_path / "a.npy", frames)) == model.predict(frames, fps=10)


def test_one_long_training_clip_does_not_make_a_long_video_one_window(tmp_path, capsys):
    model = write_model(tmp_path / "model", longest_seconds=100)
    video = write_video(tmp_path / "a.mp4", recording("left 3.6, down 3.6"))
    predict([str(model), str(video), "--format", "json"])
    labels = [row["top"][0]["label"] for row in json.loads(capsys.readouterr().out)]
    assert labels == ["left"] * 3 + ["down"] * 3
