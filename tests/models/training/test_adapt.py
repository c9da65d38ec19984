"""Domain-adversarial training."""

import pytest
import torch
from safetensors.torch import load_file

from models.training.adapt import AdaptObjective
from models.training.batches import Batches
from models.training.clips import StoredClips
from models.training.objective import HITS
from tests import runs
from tests.training import same_weights, train


def test_adaptation_uses_the_targets_clips_but_never_its_labels(tmp_path):
    spec = runs.spec("adapt", tmp_path)

    def train_on_target(name, examples):
        target = runs.listing(spec.target, examples)
        return train("adapt", runs.changed(spec, target=target), tmp_path / name)

    examples = spec.target.examples()
    relabelled = [example._replace(label="left") for example in examples]
    weights = train_on_target("all", examples)
    assert same_weights(train_on_target("relabelled", relabelled), weights)
    assert not same_weights(train_on_target("fewer", examples[:7]), weights)


def test_adaptation_trains_the_logit_scale_and_leaves_the_texts_alone(tmp_path):
    weights = train("adapt", runs.spec("adapt", tmp_path), tmp_path / "run")
    assert weights["text_head.log_scale"].exp().item() != pytest.approx(1 / 0.07, rel=1e-6)
    assert torch.equal(weights["text_head.vectors"], load_file(tmp_path / "bank")["vectors"])


@pytest.fixture
def dann(tmp_path):
    """An objective with nothing random in it, and three batches for it."""
    spec = runs.spec("adapt", tmp_path, augmentation={"random_crop": False})
    clips = StoredClips(spec.source, spec.network)
    batches = Batches([clips], size=6, seed=0)
    return AdaptObjective(spec, clips).eval(), [batches.load(step)[0] for step in range(3)]


@pytest.mark.parametrize(("part", "sign"), [("discriminator", -1), ("network", 1)])
def test_a_step_lowers_the_domain_loss_in_the_discriminator_and_raises_it_in_the_network(
    dann, part, sign
):
    objective, batches = dann
    before = objective(batches[:2], 0.5)["domain"]
    before.backward()
    torch.optim.SGD(objective.get_submodule(part).parameters(), 0.1).step()
    after = objective(batches[:2], 0.5)["domain"]
    assert torch.sign(after - before) == sign


def test_entropy_is_of_the_target_and_the_class_loss_of_the_source(dann):
    objective, (source, target, other) = dann
    before = objective([source, target], 0.5)

    def changed_losses(batches):
        after = objective(batches, 0.5)
        return {name for name in after if after[name] != before[name]} - {HITS}

    assert changed_losses([other, target]) == {"class", "text", "domain"}
    assert changed_losses([source, other]) == {"entropy", "domain"}
