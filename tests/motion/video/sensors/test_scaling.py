"""How each sensor's values become grey, and what a recipe may say of that."""

import av
import numpy as np
import pytest

from motion import InputError
from motion.streams.recipe import load_recipe
from tests.footage import extracted, greys, saved, sliding, write_images
from tests.motion.video.sensors.scenes import BODY, BOX, ROOM, Y, dropouts


@pytest.mark.parametrize("sensor", ["camera", "depth", "thermal"])
def test_a_frames_grey_depends_on_no_later_frame(tmp_path, sensor):
    frames = np.where(BOX, BODY, ROOM) * ~dropouts("specks")
    frames[12:, :20] *= 5
    whole = greys(saved(tmp_path / "a.npy", frames), recipe={"sensor": sensor})
    start = greys(saved(tmp_path / "a.npy", frames[:8]), recipe={"sensor": sensor})
    np.testing.assert_array_equal(whole[:8], start)


def write_deep_video(path, frames, pixels):
    with av.open(str(path), "w") as file:
        stream = file.add_stream("ffv1", 10)
        stream.height, stream.width = frames.shape[1:]
        stream.pix_fmt = pixels
        for image in frames:
            file.mux(stream.encode(av.VideoFrame.from_ndarray(image, pixels)))
        file.mux(stream.encode())
    return path


DEEP = {
    "16-bit images": lambda path, grey: write_images(path, grey + 7400),
    "12 bits in 16-bit colour": lambda path, grey: write_images(
        path, grey[..., None].repeat(3, -1) * 16
    ),
    "16-bit video": lambda path, grey: write_deep_video(
        path.with_suffix(".mkv"), grey + 7400, "gray16le"
    ),
    "12-bit video": lambda path, grey: write_deep_video(
        path.with_suffix(".mkv"), grey + 900, "gray12le"
    ),
    "rows of metadata": lambda path, grey: write_images(
        path, (grey + 30_000) * (Y > 1).astype("u2")
    ),
    "floats": lambda path, grey: saved(path.with_suffix(".npy"), grey / 255),
    "integers": lambda path, grey: saved(path.with_suffix(".npy"), grey.astype(int)),
    "the whole range": lambda path, grey: saved(path.with_suffix(".npy"), grey * 257),
}


@pytest.mark.parametrize("write", DEEP.values(), ids=DEEP)
def test_with_no_sensor_named_deep_frames_move_as_their_eight_bit_view_does(tmp_path, write):
    frames = sliding(dx=2, channels=1)
    recent = {"mhi": {"frames": 4, "size": (48, 64), "tau": 2}}
    flow, mhi = extracted(write(tmp_path / "deep", frames.astype(np.uint16)), **recent)
    plain_flow, plain_mhi = extracted(saved(tmp_path / "plain.npy", frames), **recent)
    assert np.abs(flow - plain_flow).mean() < 0.05
    assert np.abs(mhi - plain_mhi).mean() < 0.2
    assert plain_mhi.mean() > 0.2


def test_a_stream_records_its_sensors_scaling_and_a_cameras_records_nothing_new():
    def recorded(**recipe):
        return load_recipe(recipe).streams()["mhi"].model_dump(mode="json")

    assert set(recorded()) == {"kind", "version", "fps", "fit", "frames", "size", "delta", "tau"}
    assert recorded(sensor="depth")["scaling"] == "log"
    assert recorded(sensor="thermal")["scaling"] == "running"
    assert recorded(sensor="thermal", scaling=[15, 40])["scaling"] == [15, 40]
    assert recorded(sensor="events")["events"]["dt"] == 0.04


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ({"flow": {"limit": 1e300}}, "flow.limit"),
        ({"flow": {"limit": 1e-300}}, "flow.limit"),
        ({"scaling": [3, 3]}, "must differ"),
        ({"scaling": "linear"}, "not auto, running, log or"),
        ({"scaling": "log"}, "goes with `sensor: depth`"),
        ({"sensor": "lidar"}, "'events' or 'thermal'"),
    ],
)
def test_a_setting_that_cannot_work_is_refused(recipe, message):
    with pytest.raises(InputError, match=message):
        load_recipe(recipe)
