"""Training under `torch.compile`. Its graphs are traced, and then run as they are."""

import copy

import pytest
import torch

from models.networks.network import Network
from models.training.compiling import compiled_encoders
from models.training.profile import random_inputs
from tests import runs
from tests.training import interrupt, same_weights, traced_graphs, train

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("backbone", ["i3d", "x3d"])
def test_an_encoder_is_one_graph_for_all_steps_and_keeps_its_results_and_names(backbone):
    config = runs.network_config(backbone)
    changes = {"streams": ["flow"], "depth": 0.1, "padding": "same"}
    config = runs.changed(config, architecture=runs.changed(config.architecture, **changes))
    network = Network(config)
    plain = copy.deepcopy(network)
    with traced_graphs() as graphs:
        with compiled_encoders(network):
            for _ in range(2):
                inputs = {"flow": random_inputs(config, n_clips=2)["flow"]}
                torch.testing.assert_close(network(inputs), plain(inputs))
            assert list(network.state_dict()) == list(plain.state_dict())
        network.eval()(inputs)
    assert len(graphs) == 1


def test_a_job_compiles_if_it_is_told_to_and_then_resumes_as_the_same_run(tmp_path):
    spec = runs.spec("pretrain", tmp_path)
    with traced_graphs() as graphs:
        plain = train("pretrain", spec, tmp_path / "plain")
        assert not graphs
        interrupt("pretrain", spec, tmp_path / "compiled", compile=1)
        resumed = train("pretrain", spec, tmp_path / "compiled", compile=1)
    assert graphs
    assert same_weights(resumed, plain)
