"""A leak is planted in one channel of generated clips, and its attacker must find it."""

import numpy as np
import pytest

from models.audit.describe import simple_cues
from models.audit.reconstruction import SIDE, described, reconstruction
from motion.audit.design import Design, Role
from motion.descriptors.fisher import Vocabulary
from motion.descriptors.patches import describe_patches
from motion.streams.kinds import FlowStream
from motion.streams.recipe import load_recipe
from tests.models.test_audit import ACTION, PERSON, audited, right

FLOW = FlowStream(frames=16, size=96, limit=8)
PRIVATE = load_recipe("private").streams()["flow"]
CHANNELS = ["scene", "place", "size", "pace", "rhythm", "texture"]
CHANCE = 1 / 12


def flow(number, channel=None):
    """A block moves in its action's direction. Only the `channel` depends on the person."""
    rng, own = np.random.default_rng(number), np.random.default_rng(1000 + PERSON[number])
    draws = {x: own if x == channel else rng for x in CHANNELS}
    share = {x: PERSON[number] / 11 if x == channel else 0.5 for x in CHANNELS}
    flicker = np.kron(draws["scene"].random((12, 12)) ** 3, np.ones((8, 8)))
    stored = (rng.random((16, 2, 96, 96)) < flicker) * rng.choice([-1, 1], (16, 2, 96, 96))
    top, left = round(4 + 30 * share["place"]), round(20 + 30 * share["place"])
    height, speed = round(24 + 30 * share["size"]), 15 + 60 * share["pace"]
    angle, beats = ACTION[number] * np.pi / 3, 1 + 0.5 * draws["rhythm"].uniform(-1, 1, 16)
    grain = np.kron(1 + 0.5 * draws["texture"].uniform(-1, 1, (20, 6)), np.ones((3, 3)))[:height]
    block = np.einsum("t,c,yx->tcyx", beats, [np.cos(angle), np.sin(angle)], grain)
    stored[..., top : top + height, left : left + 18] = (speed * block).clip(-127, 127)
    return stored.astype(np.int8)


def attacked(stream, clips):
    each = [simple_cues(stream, clip, np.array([0])) for clip in clips]
    names = [part.split()[0] for part in each[0] if part.endswith("clip")]
    cues = {name: np.concatenate([x[f"{name} clip"] for x in each]) for name in names}
    return audited(PERSON, cues, group=None)


@pytest.mark.parametrize(
    ("channel", "attacker"),
    [
        ("scene", "background"),
        ("place", "energy"),
        ("place", "place"),
        ("size", "size"),
        ("size", "outline"),
        ("pace", "pace"),
        ("rhythm", "manner"),
        ("texture", "manner"),
    ],
)
def test_a_leak_in_each_channel_is_found(channel, attacker):
    audit = attacked(FLOW, [flow(n, channel) for n in range(len(PERSON))])
    assert min(right(audit, attacker), right(audit)) > 3 * CHANCE
    assert audit.p_values[attacker] == audit.p_values["strongest"] == 0.01
    if channel in ("size", "pace", "rhythm", "texture"):
        assert right(audit, "background") < 2.5 * CHANCE


def test_nothing_is_found_where_nothing_is_planted():
    assert attacked(FLOW, map(flow, range(len(PERSON)))).p_values["strongest"] > 0.05


def test_descriptors_find_a_rhythm():
    patches = [describe_patches(FLOW.fields(flow(n, "rhythm")), 200) for n in range(len(PERSON))]
    words = Vocabulary.fit(patches, 0)
    vectors = np.stack([words.encode(each).ravel() for each in patches])
    assert right(audited(PERSON, {"descriptors": vectors}, group=None)) > 3 * CHANCE


@pytest.mark.parametrize("channel", ["scene", "place", "size", "pace"])
def test_protection_closes_these_channels_to_an_attacker_who_trains_on_it(channel):
    clips = [PRIVATE.from_source(flow(n, channel))[0] for n in range(len(PERSON))]
    assert right(attacked(PRIVATE, clips)) < 2.5 * CHANCE


@pytest.mark.parametrize("related", [True, False])
def test_a_picture_is_rebuilt_only_if_the_motion_shows_it(related):
    numbers = range(0, len(PERSON), 3)
    clips = [flow(n, "place") for n in numbers]
    wholes, maps = map(np.stack, zip(*(described(FLOW, clip) for clip in clips), strict=True))
    pictures = (
        (maps[:, 2] > 0.3) * 0.5 if related else np.random.default_rng(0).random((24, SIDE, SIDE))
    )
    roles = [
        Role(str(n), "", "", str(p), "", "", str(p), tuple({0, 1} - {p % 2}), p % 2)
        for n, p in zip(numbers, PERSON[numbers], strict=True)
    ]
    audit = reconstruction(Design(roles), wholes, maps, pictures, 99, 0)
    ratio, p = audit.guesses["strongest"].sum() / audit.values.sum(), audit.p_values["strongest"]
    assert (ratio < 0.3, p <= 0.05) == (related, related)
