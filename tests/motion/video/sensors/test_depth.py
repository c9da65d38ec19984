"""Depth frames move as their scenes do. Their holes and their noise do not."""

import numpy as np
import pytest

from tests.footage import extracted, greys, saved, sliding
from tests.motion.video.sensors.scenes import BODY, BOX, PATH, ROOM, X, Y, dropouts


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
