"""Rebuilding pictures from motion, with the job's own regressor."""

import numpy as np
import pytest

from models.audit.reconstruction import boosted_trees
from motion.audit.attackers.clip import ClipMotion
from motion.audit.designs.roles import ClipRole, RoleTable
from motion.audit.threats.reconstruction import SIDE, describe_motion, reconstruct_pictures
from tests.audits import FLOW, N_CLIPS, PERSON, planted_flow

pytestmark = pytest.mark.slow

INDICES = range(0, N_CLIPS, 3)


@pytest.fixture(scope="module")
def features():
    clips = [ClipMotion.from_stored(FLOW, planted_flow(index, "place")) for index in INDICES]
    return [describe_motion(clip) for clip in clips]


def reconstruct(features, pictures):
    """Return the share of the mean picture's error that is left, and the p-value."""
    roles = []
    for index in INDICES:
        person = PERSON[index]
        role = ClipRole(str(index), group=str(person), holdout_group=str(person))
        roles.append(role.in_fold(person % 2, n_folds=2))
    result = reconstruct_pictures(RoleTable(roles), features, pictures, boosted_trees(0), 99, 0)
    return result.guesses["strongest"].sum() / result.values.sum(), result.p_values["strongest"]


def test_a_picture_that_the_motion_shows_is_rebuilt(features):
    silhouettes = np.stack([clip.maps[2] > 0.3 for clip in features])
    error_share, p_value = reconstruct(features, 0.5 * silhouettes)
    assert error_share < 0.3
    assert p_value <= 0.05


def test_a_picture_that_the_motion_does_not_show_is_not(features):
    pictures = np.random.default_rng(0).random((len(features), SIDE, SIDE))
    error_share, p_value = reconstruct(features, pictures)
    assert error_share >= 0.3
    assert p_value > 0.05
