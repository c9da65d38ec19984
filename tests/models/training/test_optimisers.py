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


@pytest.mark.parametrize("shape", [(4, 30), (30, 4), (5, 5)])
def test_each_singular_value_passes_three_times_through_muons_polynomial(shape):
    matrix = torch.randn(shape, generator=torch.Generator().manual_seed(0))
    left, sizes, right = torch.linalg.svd(matrix.double(), full_matrices=False)
    sizes /= sizes.norm()
    for _ in range(3):
        sizes = 3.4445 * sizes - 4.775 * sizes**3 + 2.0315 * sizes**5
    expected = (left * sizes @ right).float()
    torch.testing.assert_close(optimisers.orthogonalise(matrix), expected, atol=1e-4, rtol=0)


def muons_kernel(gradients, scaler=None, layout=torch.contiguous_format):
    """Return a kernel of ones after a step of Muon for each gradient."""
    scaler = scaler or torch.GradScaler("cpu", enabled=False)
    kernel = torch.ones(4, 3, 2, 2, 2).contiguous(memory_format=layout).requires_grad_()
    muon = optimisers.Muon([{"params": [kernel]}], lr=0.1, weight_decay=0.5)
    for gradient in gradients:
        kernel.grad = None
        scaler.scale((kernel * gradient).sum()).backward()
        scaler.step(muon)
        scaler.update()
    return kernel.detach()


GRADIENTS = torch.randn(2, 4, 3, 2, 2, 2, generator=torch.Generator().manual_seed(0))


@pytest.mark.parametrize("layout", [torch.contiguous_format, torch.channels_last_3d])
def test_muon_takes_nesterovs_steps_in_any_order_of_memory(layout):
    first, second = GRADIENTS.flatten(2)
    expected = torch.ones(4, 24)
    for direction in (0.19 * first, 0.081 * first + 0.19 * second):
        expected = 0.95 * expected - 0.1 * optimisers.orthogonalise(direction)
    found = muons_kernel(GRADIENTS, layout=layout)
    torch.testing.assert_close(found.flatten(1), expected, atol=1e-5, rtol=0)


def test_muon_leaves_out_a_step_that_overflowed_and_undoes_the_loss_scale_of_the_others():
    first, second = GRADIENTS
    scaled = muons_kernel([first, second * torch.inf, second], torch.GradScaler("cpu"))
    torch.testing.assert_close(scaled, muons_kernel([first, second]))
