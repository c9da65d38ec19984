"""Find faults of devices and types without a GPU: on the `meta` device, and under CPU autocast."""

import sys

import pytest
import timm
import torch
from safetensors.torch import load_file, save_file
from torch import nn
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from models.cdtd import classify, dynamics, episodes
from models.cdtd.settings import ClassifierSpec, DynamicsSpec
from models.core import device, ranks
from models.core.settings import EvaluationSpec, NetworkConfig, Preprocessing
from models.features import extract, tune
from models.features.settings import Extractor, ExtractorSpec, TuneSpec
from models.training import evaluate, loop
from motion import InputError
from motion.core.job import Context
from motion.core.scores import Scores
from tests import runs
from tests.footage import FLOW
from tests.models.test_cdtd import CLASSES, SMALL, features_of, spec_of
from tests.models.test_training import TASKS
from tests.models.test_tune import RESNET, write_clip

aten = torch.ops.aten
ALWAYS = {"flip": 1, "affine": 1, "drop": 0.5, "mixup": 1}
ONE_STEP = {"epochs": 1, "batch": 24, "mixed_precision": True, "gradient_clip": 1}


class OneDevice(TorchDispatchMode):
    """Refuse what CUDA refuses and `meta` lets pass: an operation on tensors of two devices."""

    def __torch_dispatch__(self, function, types, arguments=(), options=None):
        tensors = [x for x in tree_leaves([arguments, options]) if isinstance(x, torch.Tensor)]
        if function.overloadpacket in (aten.index, aten.index_put_, aten.index_put):
            # Indices may lie on the CPU.
            indices = [x for x in arguments[1] if x is not None and x.is_cpu]
            tensors = [x for x in tensors if all(x is not index for index in indices)]
        if function is not aten.copy_.default:
            assert len({x.device for x in tensors if x.ndim or x.is_meta}) < 2, function
        return function(*arguments, **options or {})


class Ones(TorchFunctionMode):
    """A `meta` tensor has no values, so what is read back from it is all ones."""

    def __torch_function__(self, function, types, arguments=(), options=None):
        reads = (torch.Tensor.cpu, torch.Tensor.item, torch.Tensor.tolist, torch.Tensor.__float__)
        if function in reads and arguments[0].is_meta:
            arguments = [torch.ones(arguments[0].shape, dtype=arguments[0].dtype)]
        return function(*arguments, **options or {})


@pytest.fixture
def on_meta(monkeypatch):
    """Return a function that runs a job as if its GPU were the `meta` device."""
    claim, adamw, autocast = device.claim_device, torch.optim.AdamW, torch.autocast

    def run(main, spec, output):
        with monkeypatch.context() as patch, OneDevice(), Ones():
            for module in [x for name, x in sys.modules.items() if name.startswith("models.")]:
                if getattr(module, "claim_device", None) is claim:
                    patch.setattr(module, "claim_device", lambda _: torch.device("meta"))
            patch.setattr(torch.optim, "AdamW", lambda *x, fused, **more: adamw(*x, **more))
            patch.setattr(torch, "autocast", lambda _, *x, **more: autocast("cpu", *x, **more))
            patch.setitem(episodes.BATCH_NUMBERS, "meta", 2**20)
            main(spec, Context(output))

    return run


def tuning(folder, backbone):
    architecture, texts = RESNET, None
    if backbone == "clip":
        write_clip(folder / "clip")
        save_file({"vectors": torch.eye(3, 8)}, texts := folder / "bank")
        architecture = {"backbone": "clip", "name": str(folder / "clip")}
    network = NetworkConfig(
        architecture=architecture | {"streams": ["flow"]},
        streams={"flow": FLOW},
        crops={"flow": 24},
        classes=runs.CLASSES,
    )
    training = runs.SCHEDULE | ONE_STEP | {"blocks": 1 if texts else None, "frames": 2}
    source = runs.source(folder / "store")
    return TuneSpec(network=network, source=source, training=training, texts=texts, seed=0)


def first_phase(folder, stage, variant):
    common = {"training": runs.SCHEDULE | ONE_STEP, "source": features_of(folder, "x"), "seed": 0}
    if stage == "dynamics":
        return DynamicsSpec(dynamics=SMALL.model_copy(update={"prior": variant}), **common)
    plain = common | {"training": runs.SCHEDULE}
    dynamics.main(DynamicsSpec(dynamics=SMALL, **plain), Context(folder / "first"))
    save_file({"vectors": torch.eye(4, 7), "shares": torch.eye(4)}, folder / "bank")
    start = {"start": folder / "first/model", "classes": CLASSES, "text_bank": folder / "bank"}
    return ClassifierSpec(head=variant, **common, **start)


def job(folder, task, variant):
    if task == "tune":
        return tune.main, tuning(folder, variant)
    if task in ("dynamics", "classify"):
        return (dynamics if task == "dynamics" else classify).main, first_phase(
            folder, task, variant
        )
    changes = {
        "frozen": {"frozen": True, "augmentation": {"random_crop": False}},
        "label": {"text_mode": "label", "mixing": "plain"},
    }.get(variant, {})
    backbone = "tests.own_backbone:tiny" if changes else variant
    architecture = {"depth": 0.1}
    if variant == "compact":
        backbone = "i3d"
        architecture = {"compact": True, "preprocessing": Preprocessing(size=8, frames=2)}
        changes = {"muon_rate": 0.02, "augmentation": ALWAYS | {"time_crop": 0.5}}
    training = ONE_STEP | {"augmentation": ALWAYS} | changes
    spec = runs.spec(task, folder, backbone, **training)
    shallow = spec.network.architecture.model_copy(update=architecture)
    network = spec.network.model_copy(update={"architecture": shallow})
    return TASKS[task].main, spec.model_copy(update={"network": network})


every_task = pytest.mark.parametrize(
    ("task", "variant"),
    [
        *(("pretrain", variant) for variant in ("i3d", "compact", "frozen", "label")),
        ("adapt", "tests.own_backbone:tiny"),
        ("attack", "x3d"),
        *(("tune", backbone) for backbone in ("image", "clip")),
        *(("dynamics", x) for x in ("history_and_domain", "history", "domain", "normal")),
        *(("classify", head) for head in ("ce", "nce")),
    ],
)


def test_every_task_is_among_those_that_are_stepped():
    tasks = {x.__module__.rpartition(".")[2] for x in loop.Task.__subclasses__()}
    assert tasks == {task for task, _ in every_task.args[1]}


@pytest.fixture
def stepped(monkeypatch):
    """Each step's devices, and the names of weights that got no gradient, which DDP refuses."""
    steps, take = [], loop._Trainer.take_step

    def take_step(trainer, *arguments):
        take(trainer, *arguments)
        learning = {k: x for k, x in trainer.task.named_parameters() if x.requires_grad}
        unused = [name for name, weight in learning.items() if weight.grad is None]
        steps.append(({x.device.type for x in learning.values()}, unused))

    monkeypatch.setattr(loop._Trainer, "take_step", take_step)
    return steps


@every_task
def test_a_step_keeps_to_one_device_and_reaches_every_weight(
    tmp_path, on_meta, stepped, task, variant
):
    on_meta(*job(tmp_path, task, variant), tmp_path / "run")
    assert stepped[-1] == ({"meta"}, [])


@every_task
def test_a_step_takes_half_precision(tmp_path, monkeypatch, stepped, task, variant):
    main, spec = job(tmp_path, task, variant)
    monkeypatch.setattr(loop, "HALF_PRECISION", {"cpu"})
    types = set()
    with nn.modules.module.register_module_forward_hook(
        lambda module, _, output: types.add(getattr(output, "dtype", None))
    ):
        main(spec, Context(tmp_path / "run"))
    assert (torch.float16 in types, stepped[-1]) == (True, ({"cpu"}, []))


@pytest.mark.parametrize("task", ["pretrain", "attack"])
def test_scores_and_features_keep_to_one_device(tmp_path, on_meta, task):
    main, spec = job(tmp_path, task, "tests.own_backbone:tiny")
    main(spec, Context(tmp_path))
    model = tmp_path / "model"
    on_meta(evaluate.main, EvaluationSpec(model=model, source=spec.source, seed=0), tmp_path / "a")
    features = ExtractorSpec(
        extractor=Extractor(network=spec.network, start=model), source=spec.source
    )
    on_meta(extract.main, features, tmp_path / "b")
    assert len(Scores.load(tmp_path / "a").ids) == len(load_file(tmp_path / "b")) == 18


@pytest.mark.parametrize("head", ["ce", "nce", "clip"])
def test_episodes_keep_to_one_device(tmp_path, on_meta, head):
    spec = first_phase(tmp_path, "classify", "nce")
    classify.main(spec, Context(tmp_path / "nce"))
    on_meta(episodes.main, spec_of(tmp_path, spec.source, head), tmp_path / "scores")
    assert (tmp_path / "scores").exists()


def test_a_job_never_rounds_float32_to_tf32(tmp_path):
    torch.backends.cuda.matmul.allow_tf32 = True
    torch.backends.cudnn.allow_tf32 = True
    device.claim_device(Context(tmp_path))
    assert torch.backends.cuda.matmul.fp32_precision == "ieee"
    assert torch.backends.cudnn.conv.fp32_precision != "tf32"


def test_the_check_of_devices_can_fail():
    with OneDevice(), pytest.raises(AssertionError, match="mm"):
        torch.ones(2, 2, device="meta") @ torch.ones(2, 2)


def test_shared_statistics_leave_a_timm_model_the_same_function():
    model, images = timm.create_model("test_efficientnet"), torch.randn(4, 3, 32, 32)
    before = model(images), list(model.state_dict())
    ranks.share_statistics(model)
    assert not any(isinstance(layer, nn.BatchNorm2d) for layer in model.modules())
    torch.testing.assert_close(model(images), before[0])
    assert list(model.state_dict()) == before[1]


def test_a_batch_norm_that_sharing_would_change_is_refused():
    class Rectified(nn.BatchNorm1d):
        def forward(self, values):
            return super().forward(values).relu()

    with pytest.raises(InputError, match="0 is a BatchNorm with a `forward` of its own"):
        ranks.share_statistics(nn.Sequential(Rectified(2)))
