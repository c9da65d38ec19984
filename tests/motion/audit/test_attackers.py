"""A leak is planted in one channel of generated clips, and its attacker must find it."""

import numpy as np
import pytest

from motion.audit.attackers import describe_clip, find_attackers
from motion.audit.attackers.base import cue_key, cue_vector
from motion.audit.attackers.clip import ClipMotion
from motion.descriptors.fisher import Vocabulary
from motion.descriptors.patches import describe_patches
from motion.streams.recipe import load_recipe
from tests.audits import CHANCE, FLOW, N_CLIPS, PERSON, accuracy, audit, planted_flow

PRIVATE = load_recipe("private").streams()["flow"]


def planted_clips(channel=None):
    return [planted_flow(index, channel) for index in range(N_CLIPS)]


def name_people(stream, stored_clips):
    """Attack whole clips, with each cue as an attacker of its own."""
    clips = [ClipMotion.from_stored(stream, stored) for stored in stored_clips]
    features = {}
    for attacker in find_attackers().values():
        for cue in attacker.cues:
            features[cue.__name__] = np.stack([cue_vector(cue, clip) for clip in clips])
    return audit(PERSON, features)


@pytest.mark.parametrize(
    ("channel", "cues"),
    [
        ("scene", ["background"]),
        ("place", ["energy", "place"]),
        ("size", ["size", "outline"]),
        ("pace", ["pace"]),
        ("rhythm", ["manner"]),
        ("texture", ["manner"]),
    ],
)
def test_a_leak_in_each_channel_is_found(channel, cues):
    result = name_people(FLOW, planted_clips(channel))
    for attacker in [*cues, "strongest"]:
        assert accuracy(result, attacker) > 3 * CHANCE, attacker
        assert result.p_values[attacker] == 0.01, attacker
    if channel not in ("scene", "place"):
        assert accuracy(result, "background") < 2.5 * CHANCE


def test_nothing_is_found_where_nothing_is_planted():
    assert name_people(FLOW, planted_clips()).p_values["strongest"] > 0.05


def test_each_cue_describes_the_whole_clip_and_each_frame_that_is_asked_for():
    clip = ClipMotion.from_stored(FLOW, planted_flow(0))
    features = describe_clip(clip, steps=[0, 5, 0])
    for name, attacker in find_attackers().items():
        for cue in attacker.cues:
            (whole,) = features[cue_key(name, cue.__name__, "clip")]
            first, _, first_again = features[cue_key(name, cue.__name__, "frame")]
            np.testing.assert_array_equal(whole, cue_vector(cue, clip))
            np.testing.assert_array_equal(first, first_again)
    first, later, _ = features[cue_key("energy", "energy", "frame")]
    assert not np.array_equal(first, later)


@pytest.mark.slow
def test_descriptors_find_a_rhythm():
    patches = [describe_patches(FLOW.fields(stored), 200) for stored in planted_clips("rhythm")]
    vocabulary = Vocabulary.fit(patches, 0)
    vectors = np.stack([vocabulary.encode(clip).ravel() for clip in patches])
    assert accuracy(audit(PERSON, {"descriptors": vectors})) > 3 * CHANCE


@pytest.mark.slow
@pytest.mark.parametrize("channel", ["scene", "place", "size", "pace"])
def test_protection_closes_these_channels_to_an_attacker_who_trains_on_it(channel):
    protected = [PRIVATE.from_source(stored)[0] for stored in planted_clips(channel)]
    assert accuracy(name_people(PRIVATE, protected)) < 2.5 * CHANCE
