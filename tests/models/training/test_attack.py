"""The network that attacks privacy, and its scores."""

import numpy as np
import pytest
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from models.networks.network import Network, predict_stored
from models.training import evaluate
from models.training.attack import AttackObjective
from models.training.batches import Batches
from models.training.clips import StoredClips
from models.training.objective import COUNTED, HITS
from models.training.scoring import training_accuracies
from models.training.settings import EvaluationSpec
from motion.core.job import Context
from motion.core.scores import Scores
from tests import runs
from tests.training import train


def clips_that_are_tall(spec, tall):
    """Return the spec's first clips, with these values of `tall` and no other attribute."""
    examples = [
        example._replace(attributes={"tall": str(value)})
        for example, value in zip(spec.source.examples(), tall, strict=False)
    ]
    return StoredClips(runs.listing(spec.source, examples), spec.network)


def test_an_attacker_that_repeats_the_majority_scores_chance_on_its_training_clips(tmp_path):
    spec = runs.spec("attack", tmp_path)
    clips = clips_that_are_tall(spec, [1] + [0] * 17)
    objective = AttackObjective(spec, clips)
    objective.network.attribute_head[2].bias.data[0] = -100
    step = objective(Batches([clips], size=18, seed=0, single_frame=True).load(0), 0)
    assert (step[HITS] / step[COUNTED]).item() == pytest.approx(0.5)
    learnt = training_accuracies(objective.network, clips, 0, Context(tmp_path))
    assert learnt == {"tall": (50, 50)}
    assert learnt["tall"].fit == 0


def test_the_loss_is_binary_cross_entropy_over_the_known_attributes(tmp_path):
    spec = runs.spec("attack", tmp_path)
    tall = [0, 1, 1, 0, 0, 0]
    clips = clips_that_are_tall(spec, tall)
    objective = AttackObjective(spec, clips)
    outputs = []
    objective.network.attribute_head.register_forward_hook(
        lambda _, __, output: outputs.append(output)
    )
    (batch,) = Batches([clips], size=6, seed=0, single_frame=True).load(0)
    loss = objective([batch], 0)["attributes"]
    labels = torch.tensor(tall).float()[batch.indices]
    torch.testing.assert_close(loss, binary_cross_entropy_with_logits(outputs[0][:, 0], labels))


def test_rare_values_weigh_more_by_their_effective_number(tmp_path):
    spec = runs.spec("attack", tmp_path, class_balance=0.5)
    objective = AttackObjective(spec, clips_that_are_tall(spec, [0, 0, 0, 1]))
    # The weights are 0.5 / (1 - 0.5³) and 0.5 / (1 - 0.5).
    assert objective.label_weights[0].tolist() == pytest.approx([4 / 7, 4 / 7, 4 / 7, 1])


def test_every_kept_epoch_is_scored_on_the_mean_of_several_frames(tmp_path):
    spec = runs.compact_spec("attack", tmp_path, epochs=3, keep_epochs=True)
    train("attack", spec, tmp_path / "run")
    model = tmp_path / "run/model"

    def score(each_epoch):
        evaluation = EvaluationSpec(
            model=model, source=spec.source, seed=0, frames=2, each_epoch=each_epoch
        )
        evaluate.main(evaluation, Context(tmp_path / "scores"))
        return Scores.load(tmp_path / "scores").probabilities["way"]

    epochs = score(each_epoch=True)
    last = score(each_epoch=False)
    np.testing.assert_array_equal(epochs[2], last)
    assert not np.allclose(epochs[0], last)

    network = Network.load(model).eval().requires_grad_(False)
    clips = StoredClips(spec.source, spec.network)
    frames = [clips.load([0], np.array([[moment]])) for moment in (0.25, 0.75)]
    alone = [predict_stored(network, frame)["way"].numpy() for frame in frames]
    np.testing.assert_allclose(last[:1], np.mean(alone, axis=0), atol=1e-5)
