"""Depth, thermal and other deep frames move as their scenes do, and in no other way."""

import av
import numpy as np
import pytest

from motion import InputError
from motion.streams.recipe import load_recipe
from tests.footage import extracted, greys, saved, sliding, write_images

T, Y, X = np.ogrid[:24, :48, :64]
# A box of 14 by 20 pixels that goes right by one a frame, and the ground that it covers.
BOX = (X >= 10 + T) & (X < 24 + T) & (Y >= 14) & (Y < 34)
PATH = BOX.any(axis=0)
ROOM = np.broadcast_to(3000.0 + 10 * X - 15 * Y, BOX.shape)
BODY = 1500 + sliding(24, channels=1).astype(float)


@pytest.fixture
def motion_of(tmp_path):
    return lambda frames, sensor="depth", **recipe: extracted(
        saved(tmp_path / "a.npy", frames), sensor=sensor, **recipe
    )


def dropouts(kind):
    rng, holes = np.random.default_rng(0), np.zeros(BOX.shape, bool)
    if kind == "specks":
        return rng.random(BOX.shape) < 0.1
    if kind == "whole frames":
        holes[[0, 7, 15]] = True
    holes[:6] |= kind == "warming up"
    for t in range(len(holes)):
        holes[t, :, :12] |= kind == "an edge" and t % 6 < 5
        y, x = rng.integers(0, 40, 2)
        holes[t, y : y + 10, x : x + 14] |= kind == "wandering"
        holes[t, 10:30, 20:40] |= {"blinking": t % 2 == 0, "slow": t // 6 % 2 == 0}.get(kind, False)
        holes[t, :20, :12] |= kind == "corner" and t % 3 < 2
    return holes


@pytest.mark.parametrize("no_reading", [0, np.nan])
@pytest.mark.parametrize(
    "kind",
    ["specks", "blinking", "slow", "wandering", "corner", "an edge", "warming up", "whole frames"],
)
def test_a_hole_that_flickers_is_not_motion(motion_of, kind, no_reading):
    flow, mhi = motion_of(np.where(dropouts(kind), no_reading, ROOM))
    assert not mhi.any()
    assert np.abs(flow).mean() < 0.05


@pytest.mark.parametrize("kind", ["specks", "blinking", "whole frames"])
def test_nor_is_it_on_a_still_body_whose_background_was_removed(motion_of, kind):
    _, mhi = motion_of(BOX[0] * ~dropouts(kind) * 1500.0)
    assert not mhi.any()


@pytest.mark.parametrize("background", [ROOM, 0], ids=["room", "removed"])
@pytest.mark.parametrize("specks", [False, True])
def test_a_moving_body_is_seen_and_leaves_no_ghost(tmp_path, motion_of, background, specks):
    frames = (np.where(BOX, BODY, background) * ~(dropouts("specks") & specks)).astype(np.uint16)
    flow, mhi = motion_of(frames)
    assert flow[2:, 0, 18:30][BOX[5:24:2, 18:30][:9]].mean() == pytest.approx(1, abs=0.3)
    assert mhi[-1, 16:32, 12:44].mean() > 0.4
    assert not mhi[:, ~PATH].any()
    seen = greys(tmp_path / "a.npy", recipe={"sensor": "depth"}).astype(int)
    assert seen[-1, 16:32, 10:28].max() < seen[-1, 16:32, 36:44].min() - 50


def test_a_body_that_passes_a_window_leaves_no_ghost_there(tmp_path):
    window = (Y >= 10) & (Y < 38) & (X >= 26) & (X < 32)
    path = saved(tmp_path / "a.npy", np.where(BOX, BODY, ROOM * ~window))
    seen = greys(path, recipe={"sensor": "depth"}).astype(int)
    assert np.abs(seen[-1] - seen[0])[14:34, 26:30].max() < 15


def test_noise_in_a_still_room_changes_no_pixel(tmp_path):
    noise = np.random.default_rng(0).normal(0, 0.006, BOX.shape)
    path = saved(tmp_path / "a.npy", np.where(X > 40, 2000, ROOM) * (1 + noise))
    assert np.ptp(greys(path, recipe={"sensor": "depth"}), axis=0).max() <= 1


@pytest.mark.parametrize("distance", [500, 2000])
def test_a_shallow_relief_that_slides_has_its_flow_from_the_first_frame(motion_of, distance):
    flow, _ = motion_of(sliding(dx=2, channels=1).astype(np.uint16) + distance)
    assert np.median(flow[:, 0], axis=(1, 2)) == pytest.approx([2] * 11, abs=0.25)


def test_depth_may_be_in_any_unit(motion_of):
    frames = np.where(BOX, BODY, ROOM)
    for ours, theirs in zip(motion_of(frames / 1000), motion_of(frames.astype("u2")), strict=True):
        assert np.abs(ours - theirs).mean() < 1e-3


def heat(side=8, speed=0.15, noise=0.1, count=24):
    """Degrees: a body that crosses a room. `speed` is in eighths of the frame."""
    t, y, x = np.ogrid[:count, :side, :side]
    x, y = (x + 0.5) * 8 / side, (y + 0.5) * 8 / side
    body = 8 * np.exp(-((x - 2 - speed * t) ** 2 + (y - 4) ** 2) / 2)
    return 21 + body + np.random.default_rng(0).normal(0, noise, body.shape)


SQUARE = {"flow": {"frames": 8, "size": 112}, "mhi": {"frames": 8, "size": 112, "tau": 8}}


@pytest.mark.parametrize("size", [32, 112, 224])
@pytest.mark.parametrize("side", [8, 16, 32])
def test_small_thermal_frames_give_flow_in_pixels_of_the_stored_size(motion_of, side, size):
    flow, _ = motion_of(heat(side, noise=0.02), "thermal", flow={"frames": 8, "size": size})
    across, down = flow[3:5, :, size // 2, size // 2].mean(axis=0)
    assert across == pytest.approx(0.15 * size / 8, rel=0.3)
    assert abs(down) < 0.2 * across


CHANGES = {
    "kelvin": lambda x: (x + 273.15).astype("f4"),
    "hundredths": lambda x: np.rint((x + 273.15) * 100).astype("u2"),
    "signed": lambda x: np.rint((x - 25) * 100).astype("i2"),
    "tiny": lambda x: x * 1e-12,
    "drift": lambda x: x + 0.4 * np.arange(24)[:, None, None],
    "a shutter's jump": lambda x: x + 5 * (np.arange(24) > 11)[:, None, None],
    "a radiator": lambda x: x + 60 * (np.arange(32) > 29)[:, None],
    "dead pixels": lambda x: np.where(np.random.default_rng(1).random(x.shape) < 0.01, np.nan, x),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_thermal_motion_is_the_same_in_any_unit_and_at_any_level(motion_of, change):
    frames = heat(32, speed=0.2)
    flow, mhi = motion_of(frames, "thermal", **SQUARE)
    other_flow, other_mhi = motion_of(change(frames), "thermal", **SQUARE)
    assert mhi[-1, 50:62].mean() > 0.15
    assert np.abs(other_mhi - mhi).mean() < 0.01
    assert np.abs(other_flow - flow)[:, :, 40:70].mean() < 0.3


@pytest.mark.parametrize("noise", [0, 0.02, 0.5])
@pytest.mark.parametrize("side", [8, 64])
@pytest.mark.parametrize("kind", ["f4", "u2"])
def test_noise_and_drift_in_a_still_scene_are_not_motion(motion_of, kind, side, noise):
    frames = (heat(side, 0, noise) + 0.137 * np.arange(24)[:, None, None]) * 100
    assert motion_of(frames.astype(kind), "thermal", **SQUARE)[1].mean() < 0.02


@pytest.mark.parametrize("noise", [0, 0.05])
def test_someone_who_enters_an_empty_room_moves_only_where_they_are(motion_of, noise):
    frames = 21 + np.random.default_rng(0).normal(0, noise, BOX.shape) + 12 * (BOX & (T > 7))
    _, mhi = motion_of(frames, "thermal")
    assert mhi[-1, 16:32, 20:44].min() > 0
    assert mhi[:, ~PATH].mean() < 0.03


@pytest.mark.parametrize("sensor", ["camera", "depth", "thermal"])
def test_a_frames_grey_depends_on_no_later_frame(tmp_path, sensor):
    frames = np.where(BOX, BODY, ROOM) * ~dropouts("specks")
    frames[12:, :20] *= 5
    whole = greys(saved(tmp_path / "a.npy", frames), recipe={"sensor": sensor})
    start = greys(saved(tmp_path / "a.npy", frames[:8]), recipe={"sensor": sensor})
    np.testing.assert_array_equal(whole[:8], start)


def deep_video(path, frames, pixels):
    with av.open(str(path), "w") as file:
        stream = file.add_stream("ffv1", 10)
        stream.height, stream.width, stream.pix_fmt = *frames.shape[1:], pixels
        for image in frames:
            file.mux(stream.encode(av.VideoFrame.from_ndarray(image, pixels)))
        file.mux(stream.encode())
    return path


DEEP = {
    "16-bit images": lambda path, x: write_images(path, x + 7400),
    "12 bits in 16-bit colour": lambda path, x: write_images(path, x[..., None].repeat(3, -1) * 16),
    "16-bit video": lambda path, x: deep_video(path.with_suffix(".mkv"), x + 7400, "gray16le"),
    "12-bit video": lambda path, x: deep_video(path.with_suffix(".mkv"), x + 900, "gray12le"),
    "rows of metadata": lambda path, x: write_images(path, (x + 30_000) * (Y > 1).astype("u2")),
    "floats": lambda path, x: saved(path.with_suffix(".npy"), x / 255),
    "integers": lambda path, x: saved(path.with_suffix(".npy"), x.astype(int)),
    "the whole range": lambda path, x: saved(path.with_suffix(".npy"), x * 257),
}


@pytest.mark.parametrize("write", DEEP.values(), ids=DEEP)
def test_with_no_sensor_named_deep_frames_move_as_their_eight_bit_view_does(tmp_path, write):
    frames, recent = sliding(dx=2, channels=1), {"mhi": {"frames": 4, "size": (48, 64), "tau": 2}}
    flow, mhi = extracted(write(tmp_path / "deep", frames.astype(np.uint16)), **recent)
    plain_flow, plain_mhi = extracted(saved(tmp_path / "plain.npy", frames), **recent)
    assert np.abs(flow - plain_flow).mean() < 0.05
    assert np.abs(mhi - plain_mhi).mean() < 0.2 < plain_mhi.mean()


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
