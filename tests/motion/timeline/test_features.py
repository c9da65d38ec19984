"""A person's features, and the cached motion that holds them."""

import numpy as np
import pytest

from motion.timeline.features import N_FEATURES
from motion.timeline.recording import RecordingMotion, follow_people
from motion.timeline.settings import StepSettings
from motion.video.sources.memory import MemorySource
from tests.stage import drawn_steps, frame_with, steps_of, track

# If a change to steps, tracking or features alters these, then saved models and cached motion no
# longer fit. Raise `StepSettings.version`, and paste the numbers that the test prints.
GOLDEN_VERSION = 1
GOLDEN = {
    "camera": [60, 38, 1321.9, 710.1, 159.1, 45.2, 775.6, 1081.5, 1278.0, 1330.3],
    "thermal": [65, 45, 2374.6, 649.5, 162.5, 36.4, 958.9, 1258.2, 1547.6, 1677.3],
}


def frames():
    """A body crosses the room on a curve, drops and lies still. Later, another one comes."""
    path = [(10 + 3 * number, 30 - number * (24 - number) / 8) for number in range(24)]
    path += [(79, 27 + 7 * number) for number in range(6)]
    first = [frame_with(place) for place in path + path[-1:] * 80]
    return first + [frame_with(path[-1], (4 + 2 * number, 10)) for number in range(12)]


@pytest.fixture(scope="module")
def steps():
    return steps_of(frames()[:38])


def features_of(steps):
    return RecordingMotion.from_scenes(track(steps)).features


def test_each_step_has_all_features_even_if_nothing_moves(steps):
    features = [seen.features for scene in track(steps) for seen in scene.people]
    assert np.shape(features) == (len(steps) - 1, N_FEATURES)
    assert np.isfinite(features).all()


def test_mirroring_changes_no_feature(steps):
    mirrored = [
        step._replace(
            flow=step.flow[..., ::-1] * np.float32([-1, 1])[:, None, None],
            change=step.change[..., ::-1],
            slow_change=step.slow_change[..., ::-1],
        )
        for step in steps
    ]
    np.testing.assert_allclose(features_of(mirrored), features_of(steps), atol=2e-3)


def test_no_feature_tells_a_place_far_from_the_edges():
    def walk_from(left):
        moments = [[(x, 20, 8, 0.2, 0.1), (x + 2, 26, 6)] for x in range(left, left + 16, 2)]
        return drawn_steps(moments, width=400)

    np.testing.assert_allclose(features_of(walk_from(100)), features_of(walk_from(250)), atol=2e-3)


@pytest.mark.parametrize("sensor", GOLDEN)
@pytest.mark.parametrize("backend", ["numba", "opencv"])  # which round unlike, as CPUs do
def test_features_change_only_with_the_version(sensor, backend):
    settings = StepSettings(sensor=sensor).at_source_rate(8)
    motion = RecordingMotion.from_scenes(follow_people(MemorySource(frames()), settings, backend))
    # These are sums of squares, since the roots in many features magnify rounding near zero.
    sums = [float(np.square(part).sum()) for part in np.array_split(motion.features, 8, axis=1)]
    found = [len(motion.rows), len(motion.features), *(round(total, 1) for total in sums)]
    assert settings.version == GOLDEN_VERSION
    assert found == pytest.approx(GOLDEN[sensor], rel=0.005), f'"{sensor}": {found},'
