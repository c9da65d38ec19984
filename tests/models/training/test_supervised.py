"""Pretraining, and few-shot training on a frozen encoder."""

import pytest
import torch
from safetensors.torch import load_file

from models.networks.inputs import evaluation_inputs
from models.training.batches import Batches
from models.training.clips import StoredClips
from models.training.objective import HITS
from models.training.supervised import SupervisedObjective, embed_clips
from motion.core.job import Context
from tests import runs
from tests.training import ALL_AUGMENTATIONS, train

NO_AUGMENTATION = {"random_crop": False}


@pytest.fixture(scope="module")
def pretrained(tmp_path_factory):
    """The folder of a finished run."""
    folder = tmp_path_factory.mktemp("pretrained")
    train("pretrain", runs.compact_spec("pretrain", folder, epochs=1), folder)
    return folder


def test_pretraining_leaves_the_texts_and_the_logit_scale_alone(pretrained):
    weights = load_file(pretrained / "model/model.safetensors")
    assert weights["text_head.log_scale"].exp().item() == pytest.approx(1 / 0.07, rel=1e-6)
    assert torch.equal(weights["text_head.vectors"], load_file(pretrained / "bank")["vectors"])


@pytest.mark.parametrize(("head", "expected"), [("text", 3), ("class", 1)])
def test_a_steps_hits_are_those_of_the_head_that_predicts(tmp_path, head, expected):
    spec = runs.spec("pretrain", tmp_path, augmentation=NO_AUGMENTATION)
    spec = runs.changed(spec, network=runs.changed(spec.network, predicting_head=head))
    examples = spec.source.examples()
    # One clip goes down, three go left and one goes right.
    chosen = [examples[number] for number in (0, 1, 4, 7, 2)]
    clips = StoredClips(runs.listing(spec.source, chosen), spec.network)
    objective = SupervisedObjective(spec, clips).eval()
    # The class head always answers `down`, and the text head `left`.
    network = objective.network
    network.class_head[1].bias.data[0] = 100
    network.text_head.project[1].bias.data = 100 * network.text_head.prototypes()[1].detach()
    batches = Batches([clips], size=5, seed=0).load(0)
    assert objective(batches, 0)[HITS] == expected
    guesses = network.predict(evaluation_inputs(batches[0].stored, spec.network))["label"].argmax(1)
    assert (guesses == objective.augmenter.one_hot(batches[0]).argmax(1)).sum() == expected


@pytest.mark.parametrize("augmentation", [ALL_AUGMENTATIONS, NO_AUGMENTATION])
def test_few_shot_training_changes_the_two_heads_and_nothing_else(
    pretrained, tmp_path, augmentation
):
    spec = runs.compact_spec("pretrain", tmp_path, epochs=1, frozen=True, augmentation=augmentation)
    before = load_file(pretrained / "model/model.safetensors")
    after = train("pretrain", runs.changed(spec, start=pretrained / "model"), tmp_path)
    changed = {name for name in before if not torch.equal(before[name], after[name])}
    assert {"text_head.project.1.weight", "text_head.log_scale", "class_head.1.weight"} <= changed
    assert not [name for name in changed if name.startswith("encoder")]


def test_unaugmented_embeddings_of_a_frozen_encoder_are_computed_once(tmp_path, monkeypatch):
    loaded = []
    load = StoredClips.load

    def load_and_note(clips, indices, *rest):
        loaded.extend(indices)
        return load(clips, indices, *rest)

    monkeypatch.setattr(StoredClips, "load", load_and_note)
    spec = runs.spec("pretrain", tmp_path, frozen=True, epochs=4, augmentation=NO_AUGMENTATION)
    train("pretrain", spec, tmp_path / "run")
    assert loaded == list(range(18)) * 2  # the second time is for the training accuracy


def test_precomputed_embeddings_are_those_that_each_step_would_compute(tmp_path):
    spec = runs.spec("pretrain", tmp_path, frozen=True, augmentation=NO_AUGMENTATION)
    clips = StoredClips(spec.source, spec.network)
    objective = SupervisedObjective(spec, clips).eval()
    embeddings = embed_clips(objective.network, clips, Context(tmp_path))
    from_embeddings = objective(Batches([embeddings], size=6, seed=0).load(0), 0)
    objective.precomputed = False
    from_clips = objective(Batches([clips], size=6, seed=0).load(0), 0)
    torch.testing.assert_close(from_embeddings["text"], from_clips["text"])
