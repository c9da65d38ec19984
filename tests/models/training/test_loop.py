"""The training loop: its curve, its precision, its checkpoints and its ranks."""

import logging
import os
import re
import subprocess
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from models.training import evaluate, trainer
from models.training.runs import initial_network
from models.training.settings import EvaluationSpec
from motion import InputError
from motion.core import progress
from motion.core.job import Context
from motion.core.scores import Scores
from tests import runs
from tests.training import (
    ALL_AUGMENTATIONS,
    every_task,
    interrupt,
    read_curve,
    read_record,
    same_weights,
    train,
)

# Whether I3D learns an attack from 18 clips turns on rounding, and so on the CPU.
ONE_LAYER = {"backbone": runs.ONE_LAYER, "learning_rate": 3e-2}
# Clipped as in the paper. The first gradients of the text loss are huge.
I3D = {"backbone": "i3d", "gradient_clip": 1}


@pytest.mark.parametrize(
    ("task", "network"),
    [
        ("pretrain", ONE_LAYER),
        ("adapt", ONE_LAYER),
        ("attack", ONE_LAYER),
        pytest.param("pretrain", I3D, marks=pytest.mark.slow),
        pytest.param("adapt", I3D, marks=pytest.mark.slow),
    ],
)
def test_each_task_learns_and_evaluation_saves_its_scores(tmp_path, task, network):
    flips = {"flip": 0 if task == "attack" else 0.5}
    spec = runs.spec(
        task, tmp_path, epochs=30, augmentation=flips, batch_norm_momentum=0.1, **network
    )
    # Through layers of 16, the authors' small first weights pass next to nothing.
    spec = runs.with_architecture(spec, embedding=128, padding="same")
    train(task, spec, tmp_path / "run")
    evaluation = EvaluationSpec(model=tmp_path / "run/model", source=spec.source, seed=0)
    evaluate.main(evaluation, Context(tmp_path / "scores.npz"))

    scores = Scores.load(tmp_path / "scores.npz")
    targets = ["tall", "way"] if task == "attack" else ["label", "class head"]
    assert list(scores.classes) == targets
    examples = spec.source.examples()
    for target, classes in scores.classes.items():
        truths = [example.attributes.get(target, example.label) for example in examples]
        guesses = np.array(classes)[scores.probabilities[target].argmax(1)]
        assert np.mean(guesses == truths) > 0.9

    accuracies = [row["accuracy"] for row in read_curve(tmp_path / "run")]
    assert len(accuracies) == 30
    assert accuracies[0] < 90
    assert 90 < max(accuracies) <= 100

    learnt = read_record(tmp_path / "run")["training_accuracy"]
    chances = {"tall": 50, "way": 100 / 3} if task == "attack" else {"label": 100 / 3}
    assert {target: score["chance"] for target, score in learnt.items()} == pytest.approx(chances)
    assert min(score["balanced_top1"] for score in learnt.values()) > 90


@pytest.mark.parametrize(
    ("task", "weights"),
    [
        ("pretrain", {"text": 1, "class": 1, "mixing": 0.2, "adapter": 0.01}),
        ("adapt", {"text": 1, "class": 1, "domain": 0.5, "entropy": 0.01}),
    ],
)
def test_the_loss_is_the_weighted_sum_of_its_four_terms(tmp_path, task, weights):
    train(task, runs.spec(task, tmp_path), tmp_path / "run")
    for row in read_curve(tmp_path / "run"):
        weighted_sum = sum(weight * row[name] for name, weight in weights.items())
        assert row["loss"] == pytest.approx(weighted_sum, rel=1e-5)


# An epoch has three steps, so a run resumes both within one and at the end of one.
@pytest.mark.parametrize(("task", "step"), [("pretrain", 4), ("adapt", 4), ("attack", 3)])
def test_a_resumed_run_is_the_same_run_bit_for_bit(tmp_path, caplog, task, step):
    caplog.set_level(logging.INFO, "motion")
    spec = runs.compact_spec(
        task, tmp_path, augmentation=ALL_AUGMENTATIONS, gradient_clip=1, muon_rate=0.02
    )
    unbroken = train(task, spec, tmp_path / "unbroken")
    interrupt(task, spec, tmp_path / "broken", after_step=step)
    resumed = train(task, spec, tmp_path / "broken")
    assert f"resuming from step {step}" in caplog.messages
    assert same_weights(resumed, unbroken)
    losses = [row["loss"] for row in read_curve(tmp_path / "broken")]
    assert losses == [row["loss"] for row in read_curve(tmp_path / "unbroken")]
    assert not (tmp_path / "broken/checkpoint.pt").exists()


@every_task
def test_another_seed_gives_another_model(tmp_path, task):
    spec = runs.spec(task, tmp_path, epochs=1)
    first = train(task, spec, tmp_path / "first")
    second = train(task, runs.changed(spec, seed=1), tmp_path / "second")
    assert not same_weights(first, second)


def test_a_checkpoint_from_other_code_is_ignored(tmp_path, capsys):
    spec = runs.spec("attack", tmp_path)
    interrupt("attack", spec, tmp_path / "run", code="old")
    capsys.readouterr()
    train("attack", spec, tmp_path / "run", code="new")
    assert "epoch 1/2" in capsys.readouterr().out


def first_loss(task, folder, **precision):
    spec = runs.spec(task, folder, epochs=1, batch=18, augmentation=ALL_AUGMENTATIONS, **precision)
    train(task, spec, folder)
    return read_curve(folder)[0]["loss"]


@every_task
def test_mixed_precision_gives_nearly_the_same_first_loss(tmp_path, monkeypatch, task):
    monkeypatch.setattr(trainer, "HALF_PRECISION_DEVICES", {"cpu"})
    full = first_loss(task, tmp_path / "full", mixed_precision=False)
    half = first_loss(task, tmp_path / "half", mixed_precision=True, half_precision="bfloat16")
    assert half != full
    assert half == pytest.approx(full, rel=0.2)


def test_the_cpu_trains_in_full_precision_whatever_is_asked(tmp_path):
    full = first_loss("attack", tmp_path / "full", mixed_precision=False)
    assert first_loss("attack", tmp_path / "half", mixed_precision=True) == full


def test_a_job_that_was_meant_to_have_a_gpu_does_not_run_without_one(tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    with pytest.raises(InputError, match="torch finds none"):
        train("attack", runs.spec("attack", tmp_path), tmp_path / "run", gpus=1)


def test_training_shows_each_epochs_steps_and_evaluation_its_clips(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(progress, "LOG_PAUSE", 0)  # so that even a short job shows its bars

    def finished_bars():
        return re.findall(r"(\d+/\d+) \[[^\r\n]*\n", capsys.readouterr().err)

    spec = runs.spec("attack", tmp_path)
    train("attack", spec, tmp_path)
    assert finished_bars() == ["3/3", "3/3", "18/18"]  # the last scores the training clips
    evaluation = EvaluationSpec(model=tmp_path / "model", source=spec.source, seed=0)
    evaluate.main(evaluation, Context(tmp_path / "scores"))
    assert finished_bars() == ["18/18"]


@pytest.mark.slow
def test_two_ranks_train_the_same_model_as_one(tmp_path):
    chances = {"flip": 0.5, "affine": 0.5, "drop": 0.2}
    spec = runs.spec("attack", tmp_path, augmentation=chances, class_balance=0.9, gradient_clip=0.1)
    one = train("attack", spec, tmp_path / "one")
    assert not same_weights(one, initial_network(spec).state_dict())

    (tmp_path / "spec").write_text(spec.model_dump_json())
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone"]
    torchrun += ["--local-addr=127.0.0.1", "--nproc-per-node=2"]
    job = ["-m", "models.training.attack", tmp_path / "spec", tmp_path / "two"]
    subprocess.run([*torchrun, *job], check=True, env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"})
    two = load_file(tmp_path / "two/model/model.safetensors")
    torch.testing.assert_close(two, one, atol=1e-4, rtol=0)
    last_loss = read_curve(tmp_path / "one")[-1]["loss"]
    assert read_curve(tmp_path / "two")[-1]["loss"] == pytest.approx(last_loss, rel=1e-4)
