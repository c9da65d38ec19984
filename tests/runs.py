"""Make the stores and specs that model tests train on. `tests/training.py` runs them."""

import json

import numpy as np
import torch
from safetensors.torch import save_file
from torch.nn.functional import normalize

from models.core.examples import Example, Source
from models.networks.settings import NetworkConfig
from models.training.settings import AdaptSpec, AttackSpec, PretrainSpec
from motion.core.clips import Clip
from motion.core.files import digest
from motion.store.format.shards import compress
from motion.store.writing.sealing import seal
from motion.store.writing.writer import StreamWriter
from tests.footage import FLOW, MHI

CLASSES = ["down", "left", "right"]
DIRECTIONS = {"down": [0, 40], "left": [-40, 0], "right": [40, 0]}
ENCODER = {"library": "transformers", "name": "unused"}
ONE_LAYER = "tests.own_backbone:tiny"
SCHEDULE = {
    "epochs": 2,
    "batch": 6,
    "learning_rate": 3e-3,
    "final_learning_rate": 1e-4,
    "warmup_steps": 2,
    "weight_decay": 0.01,
    "mixed_precision": False,
}
TASK_SETTINGS = {
    "pretrain": {
        "text_mode": "multi_positive",
        "adapter": True,
        "mixing": "semantic",
        "text_weight": 1,
        "class_weight": 1,
        "mixing_weight": 0.2,
        "adapter_weight": 0.01,
    },
    "adapt": {"domain_weight": 0.5, "entropy_weight": 0.01},
    "attack": {"draws": 1, "repeats": 2},
}


def network_config(backbone="i3d", **heads):
    """Return the config of a narrow network on flow and MHI."""
    return NetworkConfig(
        architecture={
            "backbone": backbone,
            "streams": ["flow", "mhi"],
            "width": 0.1,
            "embedding": 16,
        },
        streams={"flow": FLOW, "mhi": MHI},
        crops={"flow": 24, "mhi": 36},
        **heads,
    )


def source(store, count=18):
    """Store clips whose flow points the way of their label, and whose MHI is bright if `tall`."""
    rng = np.random.default_rng(0)
    clips = []
    with StreamWriter(store, FLOW) as flows, StreamWriter(store, MHI) as histories:
        for number in range(count):
            label = CLASSES[number % 3]
            tall = number // 3 % 2
            clip = Clip(f"c{number}", label, (), {"tall": str(tall), "way": label}, "x")
            flow = rng.normal(np.reshape(DIRECTIONS[label], (2, 1, 1)), 10, FLOW.shape)
            flows.append(clip, compress(flow.astype(np.int8)))
            history = rng.integers(0, 3, MHI.shape) + 3 * tall
            histories.append(clip, compress(history.astype(np.uint8)))
            clips.append(clip)
    for stream in (FLOW, MHI):
        seal(store, stream, clips)
    examples = [Example(clip.id, "", clip.label, clip.attributes) for clip in clips]
    stores = dict.fromkeys(["flow", "mhi"], str(store))
    return listing(Source(stores=stores, listing=store / "x"), examples)


def listing(source, examples):
    """Return the source with other examples."""
    path = source.listing.with_name(f".{digest(examples)}.json")
    path.write_text(json.dumps(examples))
    return source.model_copy(update={"listing": path})


def text_bank(path):
    """Save a bank with a name and two descriptions for each of the three classes."""
    vectors = normalize(torch.randn(9, 8, generator=torch.Generator().manual_seed(0)))
    shares = torch.cat([torch.eye(3) / 2, torch.eye(3).repeat_interleave(2, 1) / 4], dim=1)
    save_file({"vectors": vectors, "shares": shares}, path)
    return path


def spec(task, folder, backbone=ONE_LAYER, **training):
    """Store 18 clips in a folder. Return the spec of `pretrain`, `adapt` or `attack` on them."""
    clips = source(folder / "store")
    training = SCHEDULE | TASK_SETTINGS[task] | training
    common = {"seed": 0, "source": clips, "training": training}
    if task == "attack":
        attributes = {"tall": ["0", "1"], "way": CLASSES}
        network = network_config(backbone, attributes=attributes, frame_repeats=2)
        return AttackSpec(network=network, **common)
    adapter = task == "pretrain"
    common |= {
        "network": network_config(backbone, classes=CLASSES, text_encoder=ENCODER, adapter=adapter),
        "mirror": [("left", "right")],
        "text_bank": text_bank(folder / "bank"),
    }
    if task == "adapt":
        return AdaptSpec(target=clips, **common)
    return PretrainSpec(**common)


def changed(settings, **changes):
    """Return a copy of any settings, with other values."""
    return settings.model_copy(update=changes)


def with_architecture(spec, **changes):
    """Return a spec whose network's architecture has other values."""
    architecture = changed(spec.network.architecture, **changes)
    return changed(spec, network=changed(spec.network, architecture=architecture))


def compact_spec(task, folder, **training):
    """Return a `spec` of the quickest network that has BatchNorm."""
    return with_architecture(spec(task, folder, "i3d", **training), compact=True)
