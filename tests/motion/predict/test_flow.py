"""A model's flow method, and the user's back end, reach every way of predicting."""

import json

import pytest

import motion
from motion import InputError
from motion.streams.flow_methods.dis import DenseInverseSearch
from motion.streams.flow_methods.farneback import Farneback
from tests.footage import write_video
from tests.saved import event_labels, recording, write_model


@pytest.fixture
def spy_on_flow(monkeypatch):
    """Return a function that starts to list the flow method of each computation."""

    def start():
        used = []
        for method_class in (Farneback, DenseInverseSearch):

            def quantised(method, *arguments, real=method_class.quantised):
                used.append(method)
                return real(method, *arguments)

            monkeypatch.setattr(method_class, "quantised", quantised)
        return used

    return start


@pytest.mark.parametrize(
    ("flow_method", "backend"),
    [
        ("farneback", "opencv"),
        pytest.param("farneback", "torch", marks=pytest.mark.slow),
        ("dis", "numba"),
    ],
)
def test_one_flow_method_serves_clips_recordings_and_pipes(
    tmp_path, piped, spy_on_flow, flow_method, backend
):
    folder = write_model(tmp_path / "model", flow_method=flow_method)
    video = write_video(tmp_path / "a.ts", recording("left 1.2, still 2, down 3"))
    used = spy_on_flow()
    model = motion.load_model(folder, backend=backend)

    assert next(iter(model.predict(recording("right 1.2")))) == "right"
    assert event_labels(model.watch(video)) == ["left", "idle", "down"]
    assert event_labels(model.watch(piped(video.read_bytes()))) == ["left", "idle", "down"]
    assert used[0].name == flow_method
    assert used[0].backend == backend
    assert all(method is used[0] for method in used)


def test_the_commands_back_end_is_used_and_gives_numbas_scores(tmp_path, predict, spy_on_flow):
    video = write_video(tmp_path / "a.mp4", recording("aslant 1.2"))
    options = [video, "--events", "--format", "jsonl"]
    by_numba = json.loads(predict(*options).out)
    used = spy_on_flow()
    by_opencv = json.loads(predict(*options, "--backend", "opencv").out)
    assert {method.backend for method in used} == {"opencv"}
    assert by_opencv == pytest.approx(by_numba, abs=0.02)


def test_an_unknown_back_end_is_refused(tmp_path):
    with pytest.raises(InputError, match="backend must be auto, numba, opencv or torch"):
        motion.load_model(write_model(tmp_path), backend="cuda")
