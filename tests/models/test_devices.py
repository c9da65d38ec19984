"""Find faults of devices and types without a GPU: on the `meta` device, and under CPU autocast."""

import sys

import pytest
import torch
from safetensors.torch import load_file, save_file
from torch import nn
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from benchmarks.traffic import Traffic
from models.backbones.settings import Preprocessing
from models.cdtd import classify, dynamics, episodes, solver
from models.cdtd.settings import ClassifierSpec, DynamicsSpec
from models.core import device
from models.features import extract, tune
from models.features.settings import Extractor, ExtractorSpec, TuneSpec
from models.networks.settings import NetworkConfig
from models.training import evaluate, trainer
from models.training.objective import Objective
from models.training.settings import EvaluationSpec
from motion.core.job import Context
from motion.core.scores import Scores
from tests import runs
from tests.cdtd import SMALL_DYNAMICS, episodes_spec
from tests.feature_files import CLASSES, write_features
from tests.footage import FLOW
from tests.image_models import RESNET, write_clip
from tests.training import JOBS, train

aten = torch.ops.aten
READS = (torch.Tensor.cpu, torch.Tensor.item, torch.Tensor.tolist, torch.Tensor.__float__)
ALWAYS = {"flip": 1, "affine": 1, "drop": 0.5, "mixup": 1}
ONE_STEP = {"epochs": 1, "batch": 24, "mixed_precision": True, "gradient_clip": 1}


class OneDevice(TorchDispatchMode):
    """Refuse what CUDA refuses and `meta` lets pass: an operation on tensors of two devices."""

    def __torch_dispatch__(self, function, types, arguments=(), options=None):
        options = options or {}
        leaves = tree_leaves([arguments, options])
        tensors = [leaf for leaf in leaves if isinstance(leaf, torch.Tensor)]
        if function.overloadpacket in (aten.index, aten.index_put_, aten.index_put):
            # Indices may lie on the CPU.
            allowed = {id(index) for index in arguments[1] if index is not None and index.is_cpu}
            tensors = [tensor for tensor in tensors if id(tensor) not in allowed]
        if function is not aten.copy_.default:
            # So may scalars.
            devices = {tensor.device for tensor in tensors if tensor.ndim > 0 or tensor.is_meta}
            assert len(devices) < 2, function
        return function(*arguments, **options)


class ReadOnes(TorchFunctionMode):
    """A `meta` tensor has no values, so what is read back from it is all ones."""

    def __torch_function__(self, function, types, arguments=(), options=None):
        if function in READS and arguments[0].is_meta:
            arguments = [torch.ones(arguments[0].shape, dtype=arguments[0].dtype)]
        return function(*arguments, **options or {})


class Waits(TorchFunctionMode):
    """Lists the calls that would wait for a GPU, and that `Traffic` cannot see on `meta`."""

    def __init__(self):
        super().__init__()
        self.calls = []

    def __torch_function__(self, function, types, arguments=(), options=None):
        result = function(*arguments, **options or {})
        reads_back = function in READS and arguments[0].is_meta
        sends_numbers = function in (torch.tensor, torch.as_tensor) and result.is_meta
        if reads_back or sends_numbers:
            self.calls.append(function.__name__)
        return result


def count_waits(function, *arguments):
    """Return a function's result, and how often it would wait if `meta` were a GPU."""
    with Waits() as waits, Traffic() as traffic:
        result = function(*arguments)
    return result, len(waits.calls) + traffic.counts["waits"]


def run_on_meta(main, spec, output):
    """Run a job as if its GPU were the `meta` device."""
    claim_device = device.claim_device
    adamw = torch.optim.AdamW
    autocast = torch.autocast

    def unfused_adamw(*arguments, fused, **options):
        return adamw(*arguments, **options)

    def cpu_autocast(device_type, *arguments, **options):
        return autocast("cpu", *arguments, **options)

    with pytest.MonkeyPatch.context() as patch, OneDevice(), ReadOnes():
        ours = [module for name, module in sys.modules.items() if name.startswith("models.")]
        for module in ours:
            if getattr(module, "claim_device", None) is claim_device:
                patch.setattr(module, "claim_device", lambda _: torch.device("meta"))
        patch.setattr(torch.optim, "AdamW", unfused_adamw)
        patch.setattr(torch, "autocast", cpu_autocast)
        patch.setitem(solver.VALUES_PER_BATCH, "meta", 2**20)
        main(spec, Context(output))


def network_spec(folder, task, variant):
    """Return a spec of `pretrain`, `adapt` or `attack`. `variant` is a backbone or a setting."""
    training = ONE_STEP | {"augmentation": ALWAYS}
    if variant == "frozen":
        training |= {"frozen": True, "augmentation": {"random_crop": False}}
        return runs.spec(task, folder, **training)
    if variant == "label":
        return runs.spec(task, folder, **training, text_mode="label", mixing="plain")
    if variant == "compact":
        training |= {"muon_rate": 0.02, "augmentation": ALWAYS | {"time_crop": 0.5}}
        spec = runs.compact_spec(task, folder, **training)
        return runs.with_architecture(spec, preprocessing=Preprocessing(size=8, frames=2))
    return runs.with_architecture(runs.spec(task, folder, variant, **training), depth=0.1)


def tuning_spec(folder, backbone):
    architecture = RESNET
    texts = None
    if backbone == "clip":
        write_clip(folder / "clip")
        architecture = {"backbone": "clip", "name": str(folder / "clip")}
        texts = folder / "bank"
        save_file({"vectors": torch.eye(3, 8)}, texts)
    network = NetworkConfig(
        architecture=architecture | {"streams": ["flow"]},
        streams={"flow": FLOW},
        crops={"flow": 24},
        classes=runs.CLASSES,
    )
    training = runs.SCHEDULE | ONE_STEP | {"blocks": 1 if texts else None, "frames": 2}
    source = runs.source(folder / "store")
    return TuneSpec(network=network, source=source, training=training, texts=texts, seed=0)


def dynamics_spec(folder, prior):
    return DynamicsSpec(
        dynamics=runs.changed(SMALL_DYNAMICS, prior=prior),
        training=runs.SCHEDULE | ONE_STEP,
        source=write_features(folder, "x"),
        seed=0,
    )


def classifier_spec(folder, head):
    """Train CDTD's first stage in the folder, and return a spec of the second."""
    common = {
        "training": runs.SCHEDULE | ONE_STEP,
        "source": write_features(folder, "x"),
        "seed": 0,
    }
    dynamics.main(DynamicsSpec(dynamics=SMALL_DYNAMICS, **common), Context(folder / "first"))
    bank = folder / "bank"
    save_file({"vectors": torch.eye(4, 7), "shares": torch.eye(4)}, bank)
    start = folder / "first/model"
    return ClassifierSpec(head=head, start=start, classes=CLASSES, text_bank=bank, **common)


def prepare_job(folder, task, variant):
    """Return a training job's `main`, and a spec of one step for it."""
    if task == "tune":
        return tune.main, tuning_spec(folder, variant)
    if task == "dynamics":
        return dynamics.main, dynamics_spec(folder, variant)
    if task == "classify":
        return classify.main, classifier_spec(folder, variant)
    return JOBS[task].main, network_spec(folder, task, variant)


VARIANTS = [
    ("pretrain", "i3d"),
    ("pretrain", "compact"),
    ("pretrain", "frozen"),
    ("pretrain", "label"),
    ("adapt", runs.ONE_LAYER),
    ("attack", "x3d"),
    ("tune", "image"),
    ("tune", "clip"),
    ("dynamics", "history_and_domain"),
    ("dynamics", "history"),
    ("dynamics", "domain"),
    ("dynamics", "normal"),
    ("classify", "ce"),
    ("classify", "nce"),
]
every_variant = pytest.mark.parametrize(("task", "variant"), VARIANTS)


def test_every_objective_is_among_those_that_are_stepped():
    modules = {objective.__module__.rpartition(".")[2] for objective in Objective.__subclasses__()}
    assert modules == {"supervised" if task == "pretrain" else task for task, _ in VARIANTS}


@pytest.fixture
def last_step(monkeypatch):
    """The last step's `devices`, its `waits`, and its `unused` weights, which make DDP fail."""
    found = {}
    take_step = trainer.Trainer.take_step

    def take_step_and_look(self, *arguments):
        measured, found["waits"] = count_waits(take_step, self, *arguments)
        weights = dict(self.objective.named_parameters())
        learning = {name: weight for name, weight in weights.items() if weight.requires_grad}
        found["devices"] = {weight.device.type for weight in learning.values()}
        found["unused"] = [name for name, weight in learning.items() if weight.grad is None]
        return measured

    monkeypatch.setattr(trainer.Trainer, "take_step", take_step_and_look)
    return found


@pytest.mark.slow
@every_variant
def test_a_step_keeps_to_one_device_never_waits_for_it_and_reaches_every_weight(
    tmp_path, last_step, task, variant
):
    """A shape or a branch that depends on the device's values is an error on `meta`."""
    main, spec = prepare_job(tmp_path, task, variant)
    run_on_meta(main, spec, tmp_path / "run")
    assert last_step["devices"] == {"meta"}
    assert last_step["waits"] == 0
    assert last_step["unused"] == []


@pytest.mark.slow
@every_variant
def test_a_step_takes_half_precision(tmp_path, monkeypatch, last_step, task, variant):
    main, spec = prepare_job(tmp_path, task, variant)
    monkeypatch.setattr(trainer, "HALF_PRECISION_DEVICES", {"cpu"})
    output_types = set()

    def note_type(module, inputs, output):
        output_types.add(getattr(output, "dtype", None))

    with nn.modules.module.register_module_forward_hook(note_type):
        main(spec, Context(tmp_path / "run"))
    assert torch.float16 in output_types
    assert last_step["devices"] == {"cpu"}
    assert last_step["unused"] == []


@pytest.mark.parametrize("muon_rate", [None, 0.02])
def test_the_host_never_reads_whether_float16_overflowed(tmp_path, monkeypatch, muon_rate):
    """`meta` has no loss scaler and no fused AdamW, so the CPU stands in for the GPU here."""
    monkeypatch.setattr(trainer, "HALF_PRECISION_DEVICES", {"cpu"})
    update_weights = trainer.Trainer._update_weights
    counts = []

    def update_and_count(self, loss):
        with Traffic("cpu") as traffic:
            update_weights(self, loss)
        counts.append(traffic.counts["waits"])

    monkeypatch.setattr(trainer.Trainer, "_update_weights", update_and_count)
    train("pretrain", runs.spec("pretrain", tmp_path, **ONE_STEP, muon_rate=muon_rate), tmp_path)
    assert counts == [0]


@pytest.mark.parametrize("task", ["pretrain", "attack"])
def test_scores_and_features_keep_to_one_device(tmp_path, task):
    main, spec = prepare_job(tmp_path, task, runs.ONE_LAYER)
    main(spec, Context(tmp_path))
    model = tmp_path / "model"
    evaluation = EvaluationSpec(model=model, source=spec.source, seed=0)
    run_on_meta(evaluate.main, evaluation, tmp_path / "scores")
    assert len(Scores.load(tmp_path / "scores").ids) == 18
    extractor = Extractor(network=spec.network, start=model)
    extraction = ExtractorSpec(extractor=extractor, source=spec.source)
    run_on_meta(extract.main, extraction, tmp_path / "features")
    assert len(load_file(tmp_path / "features")) == 18


@pytest.mark.slow
@pytest.mark.parametrize("head", ["ce", "nce", "clip"])
def test_episodes_keep_to_one_device(tmp_path, head):
    spec = classifier_spec(tmp_path, "nce")
    classify.main(spec, Context(tmp_path / "nce"))
    run_on_meta(episodes.main, episodes_spec(tmp_path, spec.source, head), tmp_path / "scores")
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


@pytest.mark.parametrize(
    "waits",
    [
        lambda values: values.sum().item(),
        lambda values: values[torch.arange(2)],
        lambda values: torch.ones(2).to(values.device),
        lambda values: torch.tensor([1, 2], device=values.device),
    ],
    ids=["a read", "indices on the host", "a blocking copy", "a list"],
)
def test_the_count_of_waits_finds_each_kind(waits):
    with ReadOnes():
        _, n_waits = count_waits(waits, torch.ones(3, device="meta"))
    assert n_waits == 1
