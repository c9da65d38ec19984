import csv
import json
import os
import subprocess
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from models.core.examples import Example
from models.core.settings import EvaluationSpec
from models.networks.network import Network
from models.training import adapt, attack, evaluate, loop, pretrain
from models.training.accuracy import training_accuracies
from models.training.data import Batches, Clips
from motion import InputError
from motion.core.clips import Clip
from motion.core.files import digest
from motion.core.job import Context
from motion.core.scores import Scores
from motion.store.writer import seal
from tests import runs
from tests.footage import FLOW
from tests.stores import files_of

TASKS = {"pretrain": pretrain, "adapt": adapt, "attack": attack}
every_task = pytest.mark.parametrize("task", TASKS)
EVERYTHING = {"flip": 0.5, "affine": 0.5, "drop": 0.2, "mixup": 0.5}
# Whether I3D learns an attack from 18 clips turns on rounding, and so on the CPU.
ONE_LAYER = {"backbone": "tests.own_backbone:tiny", "learning_rate": 3e-2}
CLIPPED = {"gradient_clip": 1}  # as in the paper. The first gradients of the text loss are huge


def train(task, spec, folder, **context):
    TASKS[task].main(spec, Context(folder, **context))
    return load_file(folder / "model/model.safetensors")


def curve_of(folder):
    with (folder / "curve.csv").open() as file:
        return [{name: float(value) for name, value in row.items()} for row in csv.DictReader(file)]


def same(one, other):
    return all(torch.equal(one[name], other[name]) for name in one)


def test_an_attacker_that_repeats_the_majority_scores_chance_on_its_training_clips(tmp_path):
    spec = runs.spec("attack", tmp_path)
    examples = [
        e._replace(attributes={"tall": str(int(n == 0))})
        for n, e in enumerate(spec.source.examples())
    ]
    clips = Clips(runs.listing(spec.source, examples), spec.network)
    task = attack.AttackTask(spec, clips)
    task.network.attribute_head[2].bias.data[0] = -100
    step = task(Batches([clips], 18, 0, single_frame=True)[0], 0)
    assert (step[loop.HITS] / step[loop.COUNTED]).item() == pytest.approx(0.5)
    learnt = training_accuracies(task.network, clips, 0, Context(tmp_path))
    assert (learnt, learnt["tall"].fit) == ({"tall": (50, 50)}, 0)


def test_each_pass_draws_every_clip_once_in_an_order_set_by_the_seed(tmp_path):
    clips = Clips(runs.source(tmp_path, 10), runs.network_config())

    def order(seed):
        return [n for step in range(5) for n in Batches([clips], 4, seed)[step][0].numbers.tolist()]

    assert sorted(order(0)[:10]) == sorted(order(0)[10:]) == list(range(10))
    assert order(0) == order(0) != order(1)
    assert order(0)[:10] != order(0)[10:]
    assert Batches([clips], 4, 0, draws=4).steps_per_epoch == 10


def test_an_attacker_gets_one_frame_from_the_same_moment_of_each_stream(tmp_path):
    clips = Clips(runs.source(tmp_path), runs.network_config())
    whole, single = clips.load([2]), clips.load([2], np.array([[0.6]]))
    assert torch.equal(single["flow"], whole["flow"][:, 3:4])
    assert torch.equal(single["mhi"], whole["mhi"][:, 2:3])


def test_a_skipped_clip_is_left_out_and_one_that_is_just_absent_is_an_error(tmp_path):
    source = runs.source(tmp_path, 3)
    seal(tmp_path, FLOW, [Clip("c1", fingerprint="new")], others={"c0", "c2"})
    assert [example.id for example in Clips(source, runs.network_config()).examples] == ["c0", "c2"]
    with pytest.raises(InputError, match="has no clip 'stranger'"):
        Clips(runs.listing(source, [Example("stranger", "")]), runs.network_config()).load([0])


@pytest.mark.parametrize(
    ("task", "network"),
    [
        *((task, ONE_LAYER) for task in TASKS),
        *(pytest.param(task, CLIPPED, marks=pytest.mark.slow) for task in ("pretrain", "adapt")),
    ],
)
def test_each_task_learns_and_evaluation_saves_its_scores(tmp_path, task, network):
    flips = {"flip": 0 if task == "attack" else 0.5}
    spec = runs.spec(
        task, tmp_path, epochs=30, augmentation=flips, batch_norm_momentum=0.1, **network
    )
    # Through layers of 16, the authors' small first weights pass next to nothing.
    wider = spec.network.architecture.model_copy(update={"embedding": 128, "padding": "same"})
    config = spec.network.model_copy(update={"architecture": wider})
    spec = spec.model_copy(update={"network": config})
    train(task, spec, tmp_path / "run")
    evaluate.main(
        EvaluationSpec(model=tmp_path / "run/model", source=spec.source, seed=0),
        Context(tmp_path / "s.npz"),
    )
    scores = Scores.load(tmp_path / "s.npz")
    targets = ["tall", "way"] if task == "attack" else ["label", "class head"]
    assert list(scores.classes) == targets
    for target, classes in scores.classes.items():
        right = [
            example.attributes.get(target, example.label) for example in spec.source.examples()
        ]
        assert np.mean(np.array(classes)[scores.probabilities[target].argmax(1)] == right) > 0.9
    curve = curve_of(tmp_path / "run")
    assert len(curve) == 30
    assert curve[0]["accuracy"] < 90 < max(row["accuracy"] for row in curve) <= 100
    learnt = json.loads((tmp_path / "run/run.json").read_text())["training_accuracy"]
    chances = {"tall": 50, "way": 100 / 3} if task == "attack" else {"label": 100 / 3}
    assert {target: each["chance"] for target, each in learnt.items()} == pytest.approx(chances)
    assert min(each["balanced_top1"] for each in learnt.values()) > 90
    assert (
        json.loads((tmp_path / "run/run.json").read_text())["versions"]["torch"]
        in torch.__version__
    )


@pytest.mark.parametrize(
    ("task", "weights"),
    [
        ("pretrain", {"text": 1, "class": 1, "mixing": 0.2, "adapter": 0.01}),
        ("adapt", {"text": 1, "class": 1, "domain": 0.5, "entropy": 0.01}),
    ],
)
def test_the_loss_is_the_weighted_sum_of_its_four_terms(tmp_path, task, weights):
    trained = train(task, runs.spec(task, tmp_path), tmp_path / "run")
    for row in curve_of(tmp_path / "run"):
        assert row["loss"] == pytest.approx(
            sum(weight * row[name] for name, weight in weights.items()), rel=1e-5
        )
    frozen = trained["text_head.log_scale"].exp().item() == pytest.approx(1 / 0.07, rel=1e-6)
    assert frozen == (task == "pretrain")
    assert torch.equal(trained["text_head.vectors"], load_file(tmp_path / "bank")["vectors"])


def interrupted(task, spec, folder, monkeypatch, **context):
    save = loop._Trainer.save

    def save_and_stop(trainer, *arguments):
        save(trainer, *arguments)
        if trainer.step == 4:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(loop._Trainer, "save", save_and_stop)
        with pytest.raises(KeyboardInterrupt):
            train(task, spec, folder, checkpoint_seconds=0, **context)


@every_task
def test_a_resumed_run_is_the_same_run_bit_for_bit(tmp_path, monkeypatch, capsys, task):
    spec = runs.spec(task, tmp_path, augmentation=EVERYTHING, gradient_clip=1, muon_rate=0.02)
    unbroken = train(task, spec, tmp_path / "unbroken")
    interrupted(task, spec, tmp_path / "broken", monkeypatch)
    assert same(train(task, spec, tmp_path / "broken"), unbroken)
    assert "resuming from step 4" in capsys.readouterr().out
    assert len({curve_of(tmp_path / name)[-1]["loss"] for name in ("broken", "unbroken")}) == 1
    assert not (tmp_path / "broken/checkpoint.pt").exists()
    assert not same(train(task, spec.model_copy(update={"seed": 1}), tmp_path / "other"), unbroken)


def test_a_checkpoint_from_other_code_is_ignored(tmp_path, monkeypatch, capsys):
    spec = runs.spec("attack", tmp_path)
    interrupted("attack", spec, tmp_path / "run", monkeypatch, code="old")
    capsys.readouterr()
    train("attack", spec, tmp_path / "run", code="new")
    assert "epoch 1/2" in capsys.readouterr().out


@every_task
def test_mixed_precision_gives_nearly_the_same_first_loss(tmp_path, monkeypatch, task):
    monkeypatch.setattr(loop, "HALF_PRECISION", {"cpu"})
    for mixed in (False, True):
        spec = runs.spec(
            task,
            tmp_path / str(mixed),
            epochs=1,
            batch=18,
            mixed_precision=mixed,
            half_precision="bfloat16",
            augmentation=EVERYTHING,
        )
        train(task, spec, tmp_path / str(mixed))
    full, half = (curve_of(tmp_path / name)[0]["loss"] for name in ("False", "True"))
    assert full != half
    assert half == pytest.approx(full, rel=0.2)


def test_the_cpu_trains_in_full_precision_whatever_is_asked(tmp_path):
    for mixed in (False, True):
        folder = tmp_path / str(mixed)
        train("attack", runs.spec("attack", folder, epochs=1, mixed_precision=mixed), folder)
    assert curve_of(tmp_path / "True")[0]["loss"] == curve_of(tmp_path / "False")[0]["loss"]


def test_adaptation_uses_the_targets_clips_but_never_its_labels(tmp_path):
    spec = runs.spec("adapt", tmp_path)

    def with_target(name, examples):
        target = runs.listing(spec.target, examples)
        return train("adapt", spec.model_copy(update={"target": target}), tmp_path / name)

    usual = with_target("usual", spec.target.examples())
    assert same(
        with_target("relabelled", [e._replace(label="left") for e in spec.target.examples()]), usual
    )
    assert not same(with_target("fewer", spec.target.examples()[:7]), usual)


@pytest.fixture
def dann(tmp_path):
    """A task with nothing random in it, and three batches for it."""
    spec = runs.spec("adapt", tmp_path, augmentation={"random_crop": False}, **ONE_LAYER)
    clips = Clips(spec.source, spec.network)
    return adapt.AdaptTask(spec, clips).eval(), [Batches([clips], 6, 0)[n][0] for n in range(3)]


@pytest.mark.parametrize(("part", "sign"), [("discriminator", -1), ("network", 1)])
def test_a_step_lowers_the_domain_loss_in_the_discriminator_and_raises_it_in_the_network(
    dann, part, sign
):
    task, batches = dann
    before = task(batches[:2], 0.5)["domain"]
    before.backward()
    torch.optim.SGD(task.get_submodule(part).parameters(), 0.1).step()
    assert torch.sign(task(batches[:2], 0.5)["domain"] - before) == sign


def test_entropy_is_of_the_target_and_the_class_loss_of_the_source(dann):
    task, (source, target, other) = dann
    usual = task([source, target], 0.5)

    def changed(*batches):
        return {name for name, x in task(batches, 0.5).items() if x != usual[name]} - {loop.HITS}

    assert changed(other, target) == {"class", "text", "domain"}
    assert changed(source, other) == {"entropy", "domain"}


def test_adaptation_starts_from_the_pretrained_encoder_with_a_fresh_class_head(tmp_path):
    train("pretrain", runs.spec("pretrain", tmp_path), tmp_path / "run")
    spec = runs.spec("adapt", tmp_path / "next").model_copy(
        update={"start": tmp_path / "run/model"}
    )
    ours = adapt.AdaptTask(spec, Clips(spec.source, spec.network)).network
    theirs = Network.load(spec.start)
    assert same(ours.encoder.state_dict(), theirs.encoder.state_dict())
    assert same(ours.text_head.project.state_dict(), theirs.text_head.project.state_dict())
    assert not same(ours.class_head.state_dict(), theirs.class_head.state_dict())


def test_a_model_records_its_source_and_target_videos_and_those_of_its_start(tmp_path):
    def footage(source, name):
        return runs.listing(source, [x._replace(fingerprint=name) for x in source.examples()])

    first, second = (runs.spec(x, tmp_path / x, **ONE_LAYER) for x in ("pretrain", "adapt"))
    train("pretrain", first.model_copy(update={"source": footage(first.source, "a")}), tmp_path)
    changes = {"source": footage(second.source, "b"), "target": footage(second.target, "c")}
    spec = second.model_copy(update=changes | {"start": tmp_path / "model"})
    train("adapt", spec, tmp_path / "run")
    recorded = json.loads((tmp_path / "run/model/model.json").read_text())["training_videos"]
    assert recorded == sorted(map(digest, "abc"))


def test_the_attacks_loss_is_binary_cross_entropy_over_the_known_attributes(tmp_path):
    spec = runs.spec("attack", tmp_path)
    examples = [
        e._replace(attributes={"tall": e.attributes["tall"]}) for e in spec.source.examples()
    ]
    clips = Clips(runs.listing(spec.source, examples), spec.network)
    task, outputs = attack.AttackTask(spec, clips), []
    task.network.attribute_head.register_forward_hook(lambda _, __, output: outputs.append(output))
    (batch,) = Batches([clips], 6, 0, single_frame=True)[0]
    loss = task([batch], 0)["attributes"]
    tall = torch.tensor([float(examples[n].attributes["tall"]) for n in batch.numbers])
    torch.testing.assert_close(
        loss, torch.nn.functional.binary_cross_entropy_with_logits(outputs[0][:, 0], tall)
    )


def test_a_job_that_was_meant_to_have_a_gpu_does_not_run_without_one(tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    with pytest.raises(InputError, match="torch finds none"):
        train("attack", runs.spec("attack", tmp_path), tmp_path / "run", gpus=1)


@pytest.mark.parametrize("augmentation", [EVERYTHING, {"random_crop": False}])
def test_few_shot_training_changes_the_two_heads_and_nothing_else(tmp_path, augmentation):
    before = train("pretrain", runs.spec("pretrain", tmp_path), tmp_path / "run")
    spec = runs.spec("pretrain", tmp_path / "next", frozen=True, augmentation=augmentation)
    after = train(
        "pretrain", spec.model_copy(update={"start": tmp_path / "run/model"}), tmp_path / "few"
    )
    changed = {name for name in before if not torch.equal(before[name], after[name])}
    assert {"text_head.project.1.weight", "text_head.log_scale", "class_head.1.weight"} <= changed
    assert not [name for name in changed if name.startswith("encoder")]


def test_unaugmented_features_of_a_frozen_backbone_are_computed_once(tmp_path, monkeypatch):
    loaded, load = [], Clips.load
    monkeypatch.setattr(
        Clips,
        "load",
        lambda self, numbers, *rest: loaded.extend(numbers) or load(self, numbers, *rest),
    )
    spec = runs.spec(
        "pretrain", tmp_path, frozen=True, epochs=4, augmentation={"random_crop": False}
    )
    train("pretrain", spec, tmp_path / "run")
    assert loaded == list(range(18)) * 2  # and once more, for the training accuracy
    # They are the features that each step would have computed.
    clips = Clips(spec.source, spec.network)
    task = pretrain.PretrainTask(spec, Clips(spec.source, spec.network)).eval()
    losses = []
    for source in (pretrain.embeddings(task, clips, Context(tmp_path)), clips):
        task.precomputed = source is not clips
        losses.append(task(Batches([source], 6, 0)[0], 0)["text"])
    torch.testing.assert_close(*losses)


def test_rare_values_weigh_more_by_their_effective_number(tmp_path):
    spec = runs.spec("attack", tmp_path, class_balance=0.5)
    clips = Clips(runs.listing(spec.source, spec.source.examples()[:4]), spec.network)
    # Three clips are not tall, and one is: 0.5 / (1 - 0.5³) and 0.5 / (1 - 0.5).
    assert attack.AttackTask(spec, clips).weights[0].tolist() == pytest.approx([4 / 7] * 3 + [1])


def test_every_kept_epoch_is_scored_on_the_mean_of_several_frames(tmp_path):
    spec = runs.spec("attack", tmp_path, epochs=3, keep_epochs=True)
    train("attack", spec, tmp_path / "run")
    common = {"model": tmp_path / "run/model", "source": spec.source, "seed": 0, "frames": 2}
    for name, each_epoch in (("all", True), ("last", False)):
        evaluate.main(EvaluationSpec(**common, each_epoch=each_epoch), Context(tmp_path / name))
    every, last = (Scores.load(tmp_path / name).probabilities["way"] for name in ("all", "last"))
    np.testing.assert_array_equal(every[2], last)
    assert not np.allclose(every[0], last)
    network, clips = Network.load(tmp_path / "run/model").eval(), Clips(spec.source, spec.network)
    alone = [
        evaluate.probabilities(network, clips.load([0], np.array([[at]])))["way"]
        for at in (0.25, 0.75)
    ]
    np.testing.assert_allclose(last[:1], np.mean(alone, axis=0), atol=1e-5)


@pytest.mark.slow
def test_two_ranks_train_the_same_model_as_one(tmp_path):
    chances = {"flip": 0.5, "affine": 0.5, "drop": 0.2}
    spec = runs.spec("attack", tmp_path, augmentation=chances, class_balance=0.9, gradient_clip=0.1)
    plain = spec.network.architecture.model_copy(update={"backbone": "tests.own_backbone:tiny"})
    spec = spec.model_copy(
        update={"network": spec.network.model_copy(update={"architecture": plain})}
    )
    (tmp_path / "spec").write_text(spec.model_dump_json())
    one = train("attack", spec, tmp_path / "one")
    torchrun = [
        "-m",
        "torch.distributed.run",
        "--standalone",
        "--local-addr=127.0.0.1",
        "--nproc-per-node=2",
    ]
    job = ["-m", "models.training.attack", tmp_path / "spec", tmp_path / "two"]
    subprocess.run(
        [sys.executable, *torchrun, *job], check=True, env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    )
    torch.testing.assert_close(
        load_file(tmp_path / "two/model/model.safetensors"), one, atol=1e-4, rtol=0
    )
    assert curve_of(tmp_path / "two")[-1]["loss"] == pytest.approx(
        curve_of(tmp_path / "one")[-1]["loss"], rel=1e-4
    )
    assert not same(
        one, attack.AttackTask(spec, Clips(spec.source, spec.network)).network.state_dict()
    )


def test_a_runs_record_has_no_token_of_its_store(tmp_path):
    spec = runs.spec("attack", tmp_path, **ONE_LAYER, epochs=1)
    with files_of(tmp_path / "store") as address:
        stores = dict.fromkeys(spec.source.stores, f"{address}?token=secret")
        source = spec.source.model_copy(update={"stores": stores})
        train("attack", spec.model_copy(update={"source": source}), tmp_path)
    recorded = json.loads((tmp_path / "run.json").read_text())["spec"]["source"]["stores"]
    assert set(recorded.values()) == {f"{address}?token=..."}
