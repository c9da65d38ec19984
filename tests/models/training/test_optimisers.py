"""The schedule of a training, and Muon's update."""

import pytest
import torch

from models.training import optimisers
from models.training.settings import Training
from motion import InputError
from tests import runs


def test_the_learning_rate_rises_linearly_and_falls_by_a_cosine():
    training = Training(
        **runs.SCHEDULE | {"learning_rate": 1, "final_learning_rate": 0.2, "warmup_steps": 4}
    )
    rates = [optimisers.learning_rate(step, 8, training) for step in range(8)]
    assert rates == pytest.approx([0.25, 0.5, 0.75, 1, 1, 0.8, 0.4, 0.2])


@pytest.mark.parametrize(("clips", "steps"), [(25, 100), (100, 200), (1600, 800)])
def test_steps_grow_with_the_root_of_the_clips_unless_epochs_are_given(clips, steps):
    scaled = Training(**runs.SCHEDULE | {"epochs": None, "base_steps": 200})
    assert scaled.epochs_for(clips, steps_per_epoch=5) * 5 == steps
    assert Training(**runs.SCHEDULE, base_steps=200).epochs_for(clips, 5) == 2


def test_training_needs_a_length():
    with pytest.raises(InputError, match="needs `epochs` or `base_steps`"):
        Training.parse(runs.SCHEDULE | {"epochs": None}, "config")


@pytest.mark.parametrize("shape", [(4, 30), (30, 4)])
def test_muons_update_keeps_a_gradients_directions_and_evens_their_sizes(shape):
    noise = torch.randn(shape, generator=torch.Generator().manual_seed(0))
    left, _, right = torch.linalg.svd(noise, full_matrices=False)
    update = optimisers.orthogonalise(left @ torch.diag(torch.tensor([20.0, 5, 2, 1])) @ right)
    sizes = left.T @ update @ right.T
    torch.testing.assert_close(sizes, torch.diag(sizes.diag()), atol=1e-4, rtol=0)
    assert all(0.6 < size < 1.25 for size in sizes.diag())
