import numpy as np
import pytest

from models.cdtd.processes import generate_sequences
from workflow.config.layers import load_config


@pytest.mark.parametrize(("process", "expected"), [("tdrl", 0), ("changing_domain", 0.5)])
def test_only_the_changing_process_has_domains_that_show_in_its_first_frames(process, expected):
    latents, _ = generate_sequences(5000, 0, process)
    correlation = np.corrcoef(latents[:, 0].ravel(), latents[:, 1].ravel())[0, 1]
    assert correlation == pytest.approx(expected, abs=0.1)


def test_the_observations_hide_the_latents():
    latents, observed = generate_sequences(5000, 0)
    assert latents.shape == observed.shape == (5000, 3, 8)
    assert latents[:, :2].mean() == pytest.approx(0, abs=0.02)
    assert latents[:, :2].std() == pytest.approx(1, abs=0.02)
    correlations = np.corrcoef(latents[:, 0].T, observed[:, 0].T)[:8, 8:]
    assert np.abs(correlations).max(axis=1).mean() < 0.75


def test_the_known_answer_has_the_tables_loss_weights_and_prior():
    settings = load_config({"cdtd": {"dynamics": {"kl_weight": 0.5}}}).cdtd
    for key in ("loss_weights", "reconstruction", "prior_hidden", "prior"):
        assert getattr(settings.known_dynamics(), key) == getattr(settings.dynamics, key)
