"""The job that scores test clips with the panel, for several targets at once."""

import json

import numpy as np
import pytest

from models.audit import classify
from models.audit.settings import Cue, PanelScoresSpec, PanelSpec
from models.core.examples import Example
from models.features.files import save_features
from models.features.settings import FeatureSource
from motion.audit.designs.roles import ClipRole
from motion.core.job import Context
from motion.core.scores import Scores

N_TRAIN = 40
IDS = [f"clip{number}" for number in range(50)]
FEATURES = np.random.default_rng(0).normal(size=(len(IDS), 1, 3)).astype(np.float32)
FEATURES += 2 * np.sign(FEATURES)
# Each target is the sign of one feature. The last is unknown for some training clips.
TARGETS = {"hat": 0, "coat": 1, "bag": 2}
UNKNOWN = {("bag", number) for number in range(5)}


def true_value(target, number):
    return "yes" if FEATURES[number, 0, TARGETS[target]] > 0 else "no"


def roles_of(target):
    train = [
        ClipRole(IDS[n], "walk", true_value(target, n), holdout_group=IDS[n], train_folds=(0,))
        for n in range(N_TRAIN)
        if (target, n) not in UNKNOWN
    ]
    return train + [ClipRole(clip_id, "walk", test_fold=0) for clip_id in IDS[N_TRAIN:]]


@pytest.fixture
def panels(tmp_path):
    listing = tmp_path / "clips.json"
    listing.write_text(json.dumps([Example(clip_id, "") for clip_id in IDS]))
    file = tmp_path / "cues.safetensors"
    save_features(file, dict(zip(IDS, FEATURES, strict=True)), skipped={})
    cue = Cue(attacker="signs", features=FeatureSource(listing=listing, sets=[[file]]))
    panels = {}
    for target in TARGETS:
        design = tmp_path / f"{target}.json"
        design.write_text(json.dumps(roles_of(target)))
        panels[target] = PanelSpec(design=design, cues=[cue], seed=0)
    return panels


def score(panels, output):
    classify.main(PanelScoresSpec(attacker="signs", targets=panels), Context(output))
    return Scores.load(output)


def test_only_targets_that_are_known_for_the_same_clips_share_a_fit(panels):
    assert classify.group_targets(panels) == [["hat", "coat"], ["bag"]]


def test_each_target_is_scored_by_its_own_values_as_it_would_be_alone(panels, tmp_path):
    together = score(panels, tmp_path / "together.npz")
    assert together.ids == IDS[N_TRAIN:]
    for target, panel in panels.items():
        probabilities = together.probabilities[target]
        guesses = [together.classes[target][index] for index in probabilities.argmax(axis=1)]
        assert guesses == [true_value(target, n) for n in range(N_TRAIN, len(IDS))]
        alone = score({target: panel}, tmp_path / f"{target}.npz")
        np.testing.assert_array_equal(probabilities, alone.probabilities[target])
