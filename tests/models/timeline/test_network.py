"""The network that predicts is the one that was trained."""

import numpy as np
import torch

from models.timeline.network import TimelineNetwork
from motion.timeline.network import DILATIONS, RunningNetwork


def test_numpy_step_by_step_equals_torch_on_the_whole_stretch():
    torch.manual_seed(0)
    network = TimelineNetwork(n_members=2, n_features=5, n_channels=6, n_classes=3).eval()
    for parameter in network.parameters():  # biases begin at zero
        parameter.data += 0.1 * torch.randn_like(parameter)
    random = np.random.default_rng(0)
    mean, deviation = random.uniform(0.5, 2, (2, 5)).astype(np.float32)
    standardised = random.standard_normal((sum(DILATIONS) + 10, 5), np.float32)

    with torch.no_grad():
        logits = torch.stack(network(torch.from_numpy(standardised).expand(2, 1, -1, -1)))
    expected = logits.mean(dim=1)[:, 0].softmax(dim=2).transpose(0, 1)
    running = RunningNetwork(network.export(mean, deviation))
    scores = [running.score(features) for features in mean + deviation * standardised]
    np.testing.assert_allclose(scores, expected, atol=1e-5)
