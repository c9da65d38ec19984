import json

import numpy as np
import pytest

from models.examples import Listed
from models.features.files import Features, save_features
from models.features.probe import fit_probe
from models.features.settings import FeatureSource


@pytest.mark.parametrize("blind", [False, True])
def test_an_action_blind_probe_gives_no_weight_to_what_tells_actions_apart(tmp_path, blind):
    # The first feature is the action, and the second the person, who mostly does one of them.
    people, actions = [0, 0, 0, 0, 1, 1, 1, 1], [0, 0, 0, 1, 0, 1, 1, 1]
    rows = np.array([actions, people], np.float32).T
    save_features(tmp_path / "x", {str(n): row[None] for n, row in enumerate(rows)}, {})
    for name, labels in (("people", people), ("actions", actions)):
        (tmp_path / name).write_text(
            json.dumps([(str(n), "", str(x)) for n, x in enumerate(labels)])
        )
    clips = Features(FeatureSource(listing=tmp_path / "people", sets=[[tmp_path / "x"]]))
    probe = fit_probe(clips, "clip", Listed(listing=tmp_path / "actions") if blind else None)
    means = [rows[np.equal(actions, action)].mean(axis=0) for action in (0, 1)]
    assert (abs(probe.weight[1] @ (means[1] - means[0])) < 1e-4) == blind
    assert probe.weight[1, 1] > 0
