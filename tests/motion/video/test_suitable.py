"""A model refuses the footage of another kind of sensor, or of a shape that it cannot read."""

import cv2
import numpy as np
import pytest

from models.networks.settings import NetworkConfig
from motion import InputError
from motion.cli import predict_main as predict
from motion.video.framing import FootageStats
from tests.footage import saved, sliding, write_video
from tests.saved import small_model, write_network

COLOUR = sliding(dx=-2)
GREY = COLOUR[..., 0]
FOOTAGE = {
    "colour": COLOUR,
    "grey": GREY,
    "palette": np.stack([cv2.applyColorMap(frame.copy(), cv2.COLORMAP_INFERNO) for frame in GREY]),
    "readings": GREY.astype(np.uint16) * 4 + 29_000,
}


def model_trained_on(folder, sensor, content):
    scaling = "auto" if sensor == "camera" else "running"
    footage = FootageStats(content=content) if content else None
    return small_model(folder, framing={"sensor": sensor, "scaling": scaling, "footage": footage})


@pytest.mark.parametrize(
    ("sensor", "trained_on", "accepted"),
    [
        ("thermal", "readings", {"readings"}),
        ("depth", "grey", {"grey", "palette", "readings"}),
        ("thermal", "colour", set(FOOTAGE)),
        ("thermal", None, {"grey", "palette", "readings"}),
        ("camera", "colour", {"colour", "grey", "palette"}),
        ("camera", None, set(FOOTAGE)),
    ],
)
def test_a_model_takes_what_its_sensor_could_have_given(tmp_path, sensor, trained_on, accepted):
    model = model_trained_on(tmp_path, sensor, trained_on)
    for name, frames in FOOTAGE.items():
        if name in accepted:
            assert next(iter(model.predict(frames))) == "left"
        else:
            with pytest.raises(InputError, match="but the model was trained on"):
                model.predict(frames)


def test_a_cameras_video_is_refused_however_it_arrives_and_after_a_fade(tmp_path, piped):
    model = model_trained_on(tmp_path, "thermal", None)
    video = write_video(tmp_path / "a.ts", np.concatenate([COLOUR[:3] * 0, COLOUR, COLOUR]))
    message = "ordinary camera's colour pictures, but the model was trained on a thermal camera's"
    for source in (video, saved(tmp_path / "a.npy", COLOUR)):
        with pytest.raises(InputError, match=message):
            model.predict(source)
    for source in (video, piped(video.read_bytes())):
        with pytest.raises(InputError, match=message):
            list(model.watch(source))


def test_an_event_model_refuses_a_video(tmp_path):
    model = small_model(tmp_path, framing={"sensor": "events", "scaling": (-6.0, 6.0)})
    with pytest.raises(InputError, match="event"):
        model.predict(write_video(tmp_path / "a.mp4"))


def test_a_network_refuses_a_shape_that_it_never_saw_and_descriptors_do_not(tmp_path, capsys):
    footage = FootageStats(aspects=(1.25, 1.33))
    folder = write_network(tmp_path / "network", ["flow"], backbone="i3d", width=0.1)
    config = NetworkConfig.read(folder).with_footage(footage)
    (folder / "model.json").write_text(config.model_dump_json())
    wide = write_video(tmp_path / "wide.mp4", sliding(width=86, dx=-2))
    usual = write_video(tmp_path / "usual.mp4")
    with pytest.raises(SystemExit, match="1 clip"):
        predict([str(folder), str(wide), str(usual)])
    out, errors = capsys.readouterr()
    assert "width is 1.79 times its height, but the model knows only 1.25 to 1.33" in errors
    assert "usual.mp4" in out
    descriptors = small_model(tmp_path, framing={"footage": footage})
    assert descriptors.predict(wide) == small_model(tmp_path).predict(wide)
