"""Thermal frames move as their scenes do, in any unit and through noise and drift."""

import numpy as np
import pytest

from tests.footage import extracted, saved
from tests.motion.video.sensors.scenes import BOX, PATH, T


@pytest.fixture
def motion_of(tmp_path):
    """Return a function that saves frames as `a.npy`, and gives their flow and MHI."""

    def extract(frames, **recipe):
        return extracted(saved(tmp_path / "a.npy", frames), sensor="thermal", **recipe)

    return extract


def heat(side=8, speed=0.15, noise=0.1, count=24):
    """Return degrees of a body that crosses a room. `speed` is in eighths of the frame."""
    t, y, x = np.ogrid[:count, :side, :side]
    x = (x + 0.5) * 8 / side
    y = (y + 0.5) * 8 / side
    body = 8 * np.exp(-((x - 2 - speed * t) ** 2 + (y - 4) ** 2) / 2)
    return 21 + body + np.random.default_rng(0).normal(0, noise, body.shape)


SQUARE = {"flow": {"frames": 8, "size": 112}, "mhi": {"frames": 8, "size": 112, "tau": 8}}


@pytest.mark.parametrize("size", [32, 112, 224])
@pytest.mark.parametrize("side", [8, 16, 32])
def test_small_thermal_frames_give_flow_in_pixels_of_the_stored_size(motion_of, side, size):
    flow, _ = motion_of(heat(side, noise=0.02), flow={"frames": 8, "size": size})
    across, down = flow[3:5, :, size // 2, size // 2].mean(axis=0)
    assert across == pytest.approx(0.15 * size / 8, rel=0.3)
    assert abs(down) < 0.2 * across


CHANGES = {
    "kelvin": lambda celsius: (celsius + 273.15).astype("f4"),
    "hundredths": lambda celsius: np.rint((celsius + 273.15) * 100).astype("u2"),
    "signed": lambda celsius: np.rint((celsius - 25) * 100).astype("i2"),
    "tiny": lambda celsius: celsius * 1e-12,
    "drift": lambda celsius: celsius + 0.4 * np.arange(24)[:, None, None],
    "a shutter's jump": lambda celsius: celsius + 5 * (np.arange(24) > 11)[:, None, None],
    "a radiator": lambda celsius: celsius + 60 * (np.arange(32) > 29)[:, None],
    "dead pixels": lambda celsius: np.where(
        np.random.default_rng(1).random(celsius.shape) < 0.01, np.nan, celsius
    ),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_thermal_motion_is_the_same_in_any_unit_and_at_any_level(motion_of, change):
    frames = heat(32, speed=0.2)
    flow, mhi = motion_of(frames, **SQUARE)
    other_flow, other_mhi = motion_of(change(frames), **SQUARE)
    assert mhi[-1, 50:62].mean() > 0.15
    assert np.abs(other_mhi - mhi).mean() < 0.01
    assert np.abs(other_flow - flow)[:, :, 40:70].mean() < 0.3


@pytest.mark.parametrize("noise", [0, 0.02, 0.5])
@pytest.mark.parametrize("side", [8, 64])
@pytest.mark.parametrize("kind", ["f4", "u2"])
def test_noise_and_drift_in_a_still_scene_are_not_motion(motion_of, kind, side, noise):
    frames = (heat(side, 0, noise) + 0.137 * np.arange(24)[:, None, None]) * 100
    _, mhi = motion_of(frames.astype(kind), **SQUARE)
    assert mhi.mean() < 0.02


@pytest.mark.parametrize("noise", [0, 0.05])
def test_someone_who_enters_an_empty_room_moves_only_where_they_are(motion_of, noise):
    frames = 21 + np.random.default_rng(0).normal(0, noise, BOX.shape) + 12 * (BOX & (T > 7))
    _, mhi = motion_of(frames)
    assert mhi[-1, 16:32, 20:44].min() > 0
    assert mhi[:, ~PATH].mean() < 0.03
