"""Depth frames move as their scenes do. Their holes and their noise do not."""

import numpy as np
import pytest

from motion.video.pixels.depth_codes import HoleCode
from tests.footage import extracted, greys, saved, sliding, write_images
from tests.motion.video.sensors.scenes import BODY, BOX, PATH, ROOM, T, X, Y, dropouts


@pytest.fixture
def motion_of(tmp_path):
    """Return a function that saves frames as `a.npy`, and gives their flow and MHI."""

    def extract(frames, **recipe):
        return extracted(saved(tmp_path / "a.npy", frames), sensor="depth", **recipe)

    return extract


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
def test_a_hole_is_no_motion_on_a_still_body_whose_background_was_removed(motion_of, kind):
    _, mhi = motion_of(BOX[0] * ~dropouts(kind) * 1500.0)
    assert not mhi.any()


@pytest.mark.parametrize("background", [ROOM, 0], ids=["room", "removed"])
@pytest.mark.parametrize("specks", [False, True])
def test_a_moving_body_is_seen_and_leaves_no_ghost(tmp_path, motion_of, background, specks):
    frames = np.where(BOX, BODY, background).astype(np.uint16)
    if specks:
        frames[dropouts("specks")] = 0
    flow, mhi = motion_of(frames)
    on_body = BOX[5:23:2, 18:30]  # at the times of these fields
    assert flow[2:, 0, 18:30][on_body].mean() == pytest.approx(1, abs=0.3)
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
    in_metres = motion_of(frames / 1000)
    in_millimetres = motion_of(frames.astype("u2"))
    for one, other in zip(in_metres, in_millimetres, strict=True):
        assert np.abs(one - other).mean() < 1e-3


SCENE = np.where(BOX, BODY, ROOM)  # from 1.5 to 3.6 m


def depth_greys(path, frames, **recipe):
    return greys(saved(path, frames), recipe={"sensor": "depth", **recipe})


@pytest.mark.parametrize(
    ("code", "scale", "dtype"),
    [
        (255, 1 / 16, "u1"),
        (1023, 1 / 4, "u2"),
        (2047, 1 / 4, "u2"),
        (2047, 1 / 4, "f2"),
        (4095, 1, "f4"),
        (4095, 4094 / SCENE.max(), "u2"),  # the readings reach up to it
        (8191, 1, "f8"),
        (16383, 1, "i4"),
        (32767, 1, "i2"),
        (65535, 1, "u2"),
        (2047 << 5, 8, "u2"),
        (65.535, 1e-3, "f4"),
    ],
)
@pytest.mark.parametrize("kind", ["from the start", "late", "warming up"])
def test_holes_at_the_sensors_highest_value_are_holes(tmp_path, code, scale, dtype, kind):
    holes = dropouts("specks")
    if kind == "late":
        holes[:15] = False
    elif kind == "warming up":
        holes[:6] = True
    coded = depth_greys(tmp_path / "a.npy", np.where(holes, code, SCENE * scale).astype(dtype))
    zeros = depth_greys(tmp_path / "b.npy", np.where(holes, 0, SCENE * scale).astype(dtype))
    np.testing.assert_array_equal(coded, zeros)


@pytest.mark.parametrize("scaling", ["log", "running", (300, 1000)])
def test_a_background_that_is_out_of_a_kinects_range_is_empty_space(tmp_path, scaling):
    write_images(tmp_path / "clip", np.where(BOX, BODY / 2, 2047).astype("u2"))
    seen = greys(tmp_path / "clip", recipe={"sensor": "depth", "scaling": scaling})
    zeros = depth_greys(tmp_path / "a.npy", (BOX * BODY / 2).astype("u2"), scaling=scaling)
    np.testing.assert_array_equal(seen, zeros)
    assert not seen[:, ~PATH].any()


@pytest.mark.parametrize(
    ("code", "scale", "dtype"),
    [(4500, 1, "u2"), (2047 << 3, 1, "u2"), (10, 1e-3, "f4"), (1, 1 / 4000, "f8"), (3e38, 1, "f4")],
)
def test_holes_at_any_value_far_above_all_readings_are_holes(tmp_path, code, scale, dtype):
    holes = dropouts("specks")
    coded = depth_greys(tmp_path / "a.npy", np.where(holes, code, SCENE * scale).astype(dtype))
    zeros = depth_greys(tmp_path / "b.npy", np.where(holes, 0, SCENE * scale).astype(dtype))
    np.testing.assert_array_equal(coded, zeros)


NOISE = np.random.default_rng(0).integers(0, 3, BOX.shape)
REAL_READINGS = {
    "a flat body in a deeper room": np.where(BOX, 2047, ROOM),
    "a flat body in empty space": BOX * 2047,
    "the farthest of a sloping wall": np.where(BOX, BODY / 2, 2047 - X // 4),
    "the farthest of a wall read in steps": np.where(BOX, BODY / 2, 2047 - 12 * NOISE),
    "a room whose far end is lost": np.where(X > 60, 4000 * (T < 2), 2047 - BOX * 500),
    "a white body in 8 bits": np.where(BOX, 255, ROOM // 20),
    "8 bits that are clipped": (sliding(24, channels=1) * 2.0).clip(1, 255),
}


@pytest.mark.parametrize("kind", REAL_READINGS)
def test_a_real_reading_that_equals_a_sensors_highest_value_is_kept(kind):
    frames = REAL_READINGS[kind].astype("u2")
    code = HoleCode()
    assert np.isin(frames, [255, 2047]).any()
    np.testing.assert_array_equal([code.set_to_zero(frame) for frame in frames], frames)


def test_a_value_is_no_code_once_a_higher_one_is_read():
    code = HoleCode()
    frames = np.array([[[900, 2047]], [[2040, 2047]], [[3000, 2047]], [[900, 2047]]])
    assert [code.set_to_zero(frame)[0, 1] for frame in frames] == [0, 0, 2047, 2047]
