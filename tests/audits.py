"""Audits of a made-up lab, in which each of 12 people does each of 6 actions once."""

import numpy as np

from motion.audit.designs.build import attack_design
from motion.audit.designs.permutations import draw_permutations
from motion.audit.designs.roles import RoleTable
from motion.audit.designs.spec import AttackSpec
from motion.audit.panel.members import Panel
from motion.audit.threats.linking import link_people
from motion.audit.threats.naming import predict_column
from motion.core.clips import Clip
from motion.datasets.benchmarks.selection import Selection
from motion.streams.kinds import FlowStream

N_PEOPLE = 12
N_ACTIONS = 6
N_CLIPS = N_PEOPLE * N_ACTIONS
PERSON, ACTION = np.divmod(np.arange(N_CLIPS), N_ACTIONS)  # of each clip
CHANCE = 1 / N_PEOPLE

FLOW = FlowStream(frames=16, size=96, limit=8)
CHANNELS = ["scene", "place", "size", "pace", "rhythm", "texture"]


def audit(values, features, n_permutations=99, days=PERSON, streams=(), **spec):
    """Attack each clip's value from each attacker's `features`. The rest is for `AttackSpec`.

    Where an attacker has several cues, `features` is a list of pairs. `streams` has each cue's.
    """
    clips = []
    for index in range(N_CLIPS):
        attributes = {
            "value": str(values[index]),
            "person": f"p{PERSON[index]}",
            "day": str(days[index]),
        }
        clips.append(Clip(f"{index:03}", f"a{ACTION[index]}", attributes=attributes, path="there"))
    attack = AttackSpec("value", **spec)
    table = RoleTable(attack_design(Selection("lab", "lab", clips), attack).roles)
    kept = np.array(table.ids, int)
    cues = features.items() if isinstance(features, dict) else features
    panel = Panel(table, [(attacker, rows[kept]) for attacker, rows in cues], streams=streams)
    permutations = draw_permutations(table, n_permutations, attack.seed)
    if attack.threat == "linking":
        return link_people(panel, permutations, attack.seed)
    with_action = attack.threat == "beyond_action"
    return predict_column(panel, permutations, numeric=attack.numeric, with_action=with_action)


def accuracy(result, attacker="strongest"):
    return np.mean(result.guesses[attacker] == result.values)


def noise(seed=0, n_rows=N_CLIPS):
    """Return features that tell nothing."""
    return np.random.default_rng(seed).normal(size=(n_rows, 40))


def signature(groups, seed):
    """Return features that are the same for all clips of a group."""
    return noise(seed, max(groups) + 1)[groups]


def planted_flow(index, channel=None):
    """Return a clip in which a block moves in its action's direction.

    Only the `channel` depends on the person.
    """
    clip_rng = np.random.default_rng(index)
    rngs = dict.fromkeys(CHANNELS, clip_rng)
    rngs[channel] = np.random.default_rng(1000 + PERSON[index])
    levels = dict.fromkeys(CHANNELS, 0.5)
    levels[channel] = PERSON[index] / (N_PEOPLE - 1)

    flicker = np.kron(rngs["scene"].random((12, 12)) ** 3, np.ones((8, 8)))
    stored = (clip_rng.random(FLOW.shape) < flicker) * clip_rng.choice([-1, 1], FLOW.shape)

    top = round(4 + 30 * levels["place"])
    left = round(20 + 30 * levels["place"])
    height = round(24 + 30 * levels["size"])
    speed = 15 + 60 * levels["pace"]
    angle = ACTION[index] * np.pi / 3
    beats = 1 + 0.5 * rngs["rhythm"].uniform(-1, 1, 16)
    grain = np.kron(1 + 0.5 * rngs["texture"].uniform(-1, 1, (20, 6)), np.ones((3, 3)))[:height]
    block = np.einsum("t,c,yx->tcyx", beats, [np.cos(angle), np.sin(angle)], grain)
    stored[..., top : top + height, left : left + 18] = (speed * block).clip(-127, 127)
    return stored.astype(np.int8)
