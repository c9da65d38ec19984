"""Each job that asks for a GPU runs on one, and gives what it gives on the CPU."""

import json
import logging

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

from models.cdtd import classify, dynamics, episodes, known_answer
from models.cdtd import evaluate as cdtd_evaluate
from models.cdtd.settings import ClassifierSpec, ClassifierTestSpec, DynamicsSpec, KnownAnswerSpec
from models.core.saving import save_weights
from models.features import extract
from models.features.settings import Extractor, ExtractorSpec
from models.networks.encoder import Encoder
from models.networks.settings import NetworkConfig
from models.training import evaluate, profile
from models.training.settings import EvaluationSpec, ProfileSpec
from models.training.trainer import Trainer
from motion.core.job import Context
from motion.core.scores import EpisodeScores, Scores
from tests import runs
from tests.cdtd import SMALL_DYNAMICS, episodes_spec
from tests.feature_files import CLASSES, write_features
from tests.footage import RGB, clip_of, sliding, write_video
from tests.training import ALL_AUGMENTATIONS, every_task, interrupt, read_curve, train

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")

GPU = {"gpus": 1, "threads": 2}
MIXED = runs.SCHEDULE | {"epochs": 30, "learning_rate": 0.01, "mixed_precision": True}


def on_both(main, spec, folder):
    """Run a job on the GPU and on the CPU, and return both outputs."""
    main(spec, Context(folder / "gpu", **GPU))
    main(spec, Context(folder / "cpu"))
    return folder / "gpu", folder / "cpu"


def assert_same_scores(main, spec, folder):
    gpu, cpu = on_both(main, spec, folder)
    expected = Scores.load(cpu).probabilities
    torch.testing.assert_close(Scores.load(gpu).probabilities, expected, atol=1e-2, rtol=0)


def assert_learnt(folder):
    curve = read_curve(folder)
    assert min(row["loss"] for row in curve[1:]) < curve[0]["loss"]


@every_task
@pytest.mark.parametrize("backbone", ["i3d", "x3d"])
def test_each_task_trains_in_mixed_precision_and_is_scored(tmp_path, task, backbone):
    spec = runs.spec(
        task, tmp_path, backbone, epochs=10, mixed_precision=True, augmentation=ALL_AUGMENTATIONS
    )
    train(task, spec, tmp_path / "run", **GPU)
    assert_learnt(tmp_path / "run")
    test = EvaluationSpec(model=tmp_path / "run/model", source=spec.source, seed=0)
    assert_same_scores(evaluate.main, test, tmp_path)


@every_task
@pytest.mark.parametrize("muon_rate", [None, 0.02])
def test_no_step_after_the_first_waits_for_the_gpu(tmp_path, monkeypatch, task, muon_rate):
    take_step = Trainer.take_step

    def take_step_or_fail(self, *arguments):
        torch.cuda.set_sync_debug_mode("error" if self.step > 0 else "default")
        try:
            return take_step(self, *arguments)
        finally:
            torch.cuda.set_sync_debug_mode("default")

    monkeypatch.setattr(Trainer, "take_step", take_step_or_fail)
    training = {"mixed_precision": True, "gradient_clip": 1, "muon_rate": muon_rate}
    spec = runs.spec(task, tmp_path, "i3d", augmentation=ALL_AUGMENTATIONS, **training)
    train(task, spec, tmp_path / "run", **GPU)
    assert read_curve(tmp_path / "run")[-1]["step"] == 6


@pytest.mark.parametrize("half", ["float16", "bfloat16"])
def test_a_run_resumes_with_either_half_type(tmp_path, caplog, half):
    caplog.set_level(logging.INFO, "motion")
    if half == "bfloat16" and not torch.cuda.is_bf16_supported(including_emulation=False):
        pytest.skip("this GPU has no bfloat16")
    training = {"mixed_precision": True, "half_precision": half, "gradient_clip": 1}
    spec = runs.spec("pretrain", tmp_path, **training)
    unbroken = train("pretrain", spec, tmp_path / "unbroken", **GPU)
    interrupt("pretrain", spec, tmp_path / "broken", **GPU)
    resumed = train("pretrain", spec, tmp_path / "broken", **GPU)
    assert "resuming from step 4" in caplog.messages
    torch.testing.assert_close(resumed, unbroken, atol=1e-3, rtol=0)


@pytest.mark.parametrize("augmentation", [ALL_AUGMENTATIONS, {"random_crop": False}])
def test_a_frozen_backbone_is_trained_on_and_scored_with_other_texts(tmp_path, augmentation):
    spec = runs.spec(
        "pretrain",
        tmp_path,
        "i3d",
        epochs=10,
        frozen=True,
        mixed_precision=True,
        augmentation=augmentation,
    )
    train("pretrain", spec, tmp_path / "run", **GPU)
    assert_learnt(tmp_path / "run")
    save_file({"vectors": torch.eye(2, 8), "shares": torch.eye(2)}, tmp_path / "other")
    texts = {"classes": ["a", "b"], "text_bank": tmp_path / "other"}
    test = EvaluationSpec(model=tmp_path / "run/model", source=spec.source, seed=0, **texts)
    assert_same_scores(evaluate.main, test, tmp_path)


def test_features_of_stored_motion_equal_the_cpus(tmp_path):
    spec = runs.spec("pretrain", tmp_path, "i3d")
    train("pretrain", spec, tmp_path / "run", **GPU)
    extractor = Extractor(network=spec.network, start=tmp_path / "run/model")
    extraction = ExtractorSpec(extractor=extractor, source=spec.source)
    gpu, cpu = on_both(extract.main, extraction, tmp_path)
    torch.testing.assert_close(load_file(gpu), load_file(cpu), atol=1e-2, rtol=1e-2)


def test_features_of_decoded_frames_equal_the_cpus(tmp_path):
    network = NetworkConfig(
        architecture={"backbone": "image", "name": "resnet10t", "streams": ["rgb"]},
        streams={"rgb": RGB},
        crops={"rgb": 48},
    )
    save_weights(Encoder(network.architecture).backbones["rgb"].model, tmp_path / "weights")
    spec = ExtractorSpec(
        extractor=Extractor(network=network, frames=2, weights=tmp_path / "weights"),
        clips=[clip_of(write_video(tmp_path / f"{n}.mp4", sliding(seed=n))) for n in range(5)],
    )
    gpu, cpu = on_both(extract.main, spec, tmp_path)
    torch.testing.assert_close(load_file(gpu), load_file(cpu), atol=1e-2, rtol=1e-2)


def test_a_models_cost_on_the_gpu_is_measured(tmp_path):
    network = runs.network_config(classes=runs.CLASSES, text_encoder=runs.ENCODER)
    profile.main(ProfileSpec(network=network), Context(tmp_path / "costs", **GPU))
    costs = json.loads((tmp_path / "costs").read_text())[""]
    assert costs["gpu_ms"] > 0
    assert costs["gpu_memory_mb"] > 4 * costs["parameters_m"]


@pytest.fixture(scope="module", params=[False, True], ids=["float32", "mixed"])
def base(tmp_path_factory, request):
    """Both stages of CDTD's first phase."""
    folder = tmp_path_factory.mktemp("base")
    training = MIXED | {"mixed_precision": request.param}
    common = {"training": training, "source": write_features(folder, "base"), "seed": 0}
    save_file({"vectors": torch.eye(4, 7)}, folder / "bank")
    dynamics.main(DynamicsSpec(dynamics=SMALL_DYNAMICS, **common), Context(folder / "first", **GPU))
    common |= {"start": folder / "first/model", "classes": CLASSES, "text_bank": folder / "bank"}
    for head in ("ce", "nce"):
        classify.main(ClassifierSpec(head=head, **common), Context(folder / head, **GPU))
    return folder


def test_cdtds_first_phase_learns_and_is_scored(base, tmp_path):
    for stage in ("first", "ce", "nce"):
        assert_learnt(base / stage)
    spec = ClassifierTestSpec(
        models={head: base / head / "model" for head in ("ce", "nce")},
        classes={"ce": CLASSES, "nce": CLASSES},
        text_banks={"nce": base / "bank"},
        test=write_features(tmp_path, "test", seed=1),
    )
    assert_same_scores(cdtd_evaluate.main, spec, tmp_path)


@pytest.mark.parametrize("head", ["ce", "nce", "linear_u", "clip"])
def test_cdtds_episodes_equal_the_cpus(base, tmp_path, head):
    spec = episodes_spec(base, write_features(tmp_path, "novel", seed=1), head)
    gpu, cpu = on_both(episodes.main, spec, tmp_path)
    expected = EpisodeScores.load(cpu).probabilities
    np.testing.assert_allclose(EpisodeScores.load(gpu).probabilities, expected, atol=1e-2)


def test_the_known_answers_latents_equal_the_cpus(tmp_path):
    spec = KnownAnswerSpec(
        process="tdrl",
        sequences=24,
        held_out=8,
        dynamics=SMALL_DYNAMICS,
        training=runs.SCHEDULE,
        seed=0,
    )
    gpu, cpu = on_both(known_answer.main, spec, tmp_path)
    np.testing.assert_allclose(np.load(gpu)["found"], np.load(cpu)["found"], atol=1e-2)
