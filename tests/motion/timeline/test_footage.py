"""What makes a person, and what does not, in the footage of each sensor."""

import cv2
import numpy as np
import pytest

from benchmarks.events import simulate
from motion.timeline.recording import RecordingMotion
from motion.timeline.settings import StepSettings
from motion.video.picture import Picture
from motion.video.sources.files import FileSource
from motion.video.sources.memory import MemorySource
from tests.footage import clip_of
from tests.motion.video.sensors import scenes as depth
from tests.stage import ROOM, frame_with

N_FRAMES = 32
EMPTY = np.stack([ROOM] * N_FRAMES).astype(float)
WALK = np.stack([frame_with((10 + 2 * number, 40)) for number in range(N_FRAMES)]).astype(float)
NUMBERS = np.arange(N_FRAMES)[:, None, None]


def people_in(frames, fps=8, **settings):
    """Return the number of steps in which each person moves."""
    if "sensor" not in settings:
        frames = np.rint(frames).clip(0, 255).astype(np.uint8)
    return people_of(MemorySource(frames), StepSettings(**settings).at_source_rate(fps))


def people_of(source, settings):
    motion = RecordingMotion.measure(source, settings)
    assert np.isfinite(motion.features).all()
    moves = {}
    for scene in motion.scenes():
        for seen in scene.people:
            moves[seen.person] = moves.get(seen.person, 0) + seen.moves
    return list(moves.values())


def noise(deviation, shape=EMPTY.shape):
    return np.random.default_rng(0).normal(0, deviation, shape)


@pytest.mark.parametrize("n_frames", [1, 8])
@pytest.mark.parametrize("gain", [0.2, 2])
def test_a_change_of_light_is_nobody(gain, n_frames):
    assert people_in(EMPTY * np.interp(NUMBERS, [12, 12 + n_frames], [1, gain])) == []


@pytest.mark.parametrize("lit", [slice(12, 13), slice(13, 14), slice(13, 15), slice(13, None)])
def test_a_flash_or_a_lamp_is_nobody(lit):
    frames = EMPTY.copy()
    frames[lit, 20:50, 20:50] += 80
    assert people_in(frames) == []


@pytest.mark.parametrize(("gain", "deviation"), [(1, 6), (0.15, 1.5)])
def test_grain_is_nobody_and_hides_nobody(gain, deviation):
    assert people_in(gain * EMPTY + noise(deviation)) == []
    (n_moving,) = people_in(gain * WALK + noise(deviation))
    assert n_moving >= 14


def test_grain_in_a_dark_corner_of_a_lit_room_is_nobody():
    frames = 3 * EMPTY
    frames[:, :, :40] = 6
    assert people_in(frames + noise(2.5)) == []


@pytest.mark.parametrize(("height", "size"), [(24, 48), (16, 96)])
def test_a_small_person_in_a_wide_view_is_followed_at_a_size_that_suits(height, size):
    frames = np.stack([cv2.resize(ROOM, (320, 240))] * N_FRAMES)
    for number, frame in enumerate(frames):
        frame[100:, 20 + number * height // 12 :][:height, : height // 3] = 200
    assert people_in(frames, size=size) == [15]


def test_a_plain_body_is_one_person_though_only_its_two_edges_change():
    frames = np.full(EMPTY.shape, 40)
    for number, frame in enumerate(frames):
        frame[40:60, 10 + 2 * number :][:, :36] = 200
    assert people_in(frames) == [15]


@pytest.mark.parametrize("kind", ["specks", "whole frames", "blinking", "wandering"])
def test_a_depth_cameras_holes_are_nobody_and_split_nobody(kind):
    is_read = ~depth.dropouts(kind)
    body = np.where(depth.BOX, depth.BODY, depth.ROOM)
    assert people_in((depth.ROOM * is_read).astype(np.uint16), sensor="depth") == []
    assert people_in((body * is_read).astype(np.uint16), sensor="depth") == [11]


@pytest.mark.parametrize("side", [8, 32])
def test_a_thermal_sensor_sees_one_warm_body_and_none_in_its_noise(side):
    number, y, x = np.ogrid[:100, :side, :side]
    middle = 2 + np.abs(0.15 * number % 8 - 4)
    body = 3 * np.exp(-((8 * (x + 0.5) / side - middle) ** 2 + (8 * (y + 0.5) / side - 4) ** 2) / 2)
    room = 21 + noise(0.25, body.shape)
    assert people_in(room, fps=10, sensor="thermal") == []
    (n_moving,) = people_in(room + body, fps=10, sensor="thermal")
    assert n_moving >= 30


def test_an_event_camera_sees_one_walker(tmp_path):
    pictures = (Picture(frame.astype(np.uint8), number / 25) for number, frame in enumerate(WALK))
    np.savez(tmp_path / "a.npz", **simulate(pictures, 0.2))
    source = FileSource(clip_of(tmp_path / "a.npz"))
    assert people_of(source, StepSettings(sensor="events")) == [4]


def test_a_real_person_is_one_person_and_never_a_crowd(real_data):
    source = FileSource(clip_of(real_data / "ceiling/20200628_144536.mp4"))
    assert len(people_of(source, StepSettings())) == 1
