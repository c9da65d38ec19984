"""Make the stores and specs that model tests train on."""

import json

import numpy as np
import torch
from safetensors.torch import save_file

from models.core.examples import Example, Source
from models.core.settings import AdaptSpec, AttackSpec, NetworkConfig, PretrainSpec
from motion.core.clips import Clip
from motion.core.files import digest
from motion.store.shards import compress
from motion.store.writer import StreamWriter, seal
from tests.footage import FLOW, MHI

CLASSES = ["down", "left", "right"]
ENCODER = {"library": "transformers", "name": "unused"}
SCHEDULE = {
    "epochs": 2,
    "batch": 6,
    "learning_rate": 3e-3,
    "final_learning_rate": 1e-4,
    "warmup_steps": 2,
    "weight_decay": 0.01,
    "mixed_precision": False,
}


def network_config(backbone="i3d", **heads):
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
    """Clips whose flow points the way of their label, and whose MHI is bright if `tall`."""
    rng = np.random.default_rng(0)
    clips = [
        Clip(f"c{n}", CLASSES[n % 3], (), {"tall": str(n // 3 % 2), "way": CLASSES[n % 3]}, "x")
        for n in range(count)
    ]
    with StreamWriter(store, FLOW) as flows, StreamWriter(store, MHI) as histories:
        for clip in clips:
            vector = {"down": [0, 40], "left": [-40, 0], "right": [40, 0]}[clip.label]
            flow = rng.normal(np.reshape(vector, (2, 1, 1)), 10, FLOW.shape)
            flows.append(clip, compress(flow.astype(np.int8)))
            history = rng.integers(0, 3, MHI.shape) + 3 * int(clip.attributes["tall"])
            histories.append(clip, compress(history.astype(np.uint8)))
    for stream in (FLOW, MHI):
        seal(store, stream, clips)
    examples = [Example(clip.id, "", clip.label, clip.attributes) for clip in clips]
    return listing(
        Source(stores=dict.fromkeys(["flow", "mhi"], str(store)), listing=store / "x"), examples
    )


def listing(source, examples):
    """Return the source with other examples."""
    path = source.listing.with_name(f".{digest(examples)}.json")
    path.write_text(json.dumps(examples))
    return source.model_copy(update={"listing": path})


def text_bank(path):
    vectors = torch.nn.functional.normalize(
        torch.randn(9, 8, generator=torch.Generator().manual_seed(0))
    )
    shares = torch.cat([torch.eye(3) / 2, torch.eye(3).repeat_interleave(2, 1) / 4], dim=1)
    save_file({"vectors": vectors, "shares": shares}, path)
    return path


def spec(task, folder, backbone="i3d", **training):
    clips, training = source(folder / "store"), SCHEDULE | training
    if task == "attack":
        heads = network_config(
            backbone, attributes={"tall": ["0", "1"], "way": CLASSES}, frame_repeats=2
        )
        return AttackSpec(
            network=heads, seed=0, source=clips, training=training | {"draws": 1, "repeats": 2}
        )
    common = {
        "network": network_config(
            backbone, classes=CLASSES, text_encoder=ENCODER, adapter=task == "pretrain"
        ),
        "seed": 0,
        "source": clips,
        "mirror": [("left", "right")],
        "text_bank": text_bank(folder / "bank"),
    }
    if task == "adapt":
        return AdaptSpec(
            **common,
            target=clips,
            training=training | {"domain_weight": 0.5, "entropy_weight": 0.01},
        )
    weights = {"text_weight": 1, "class_weight": 1, "mixing_weight": 0.2, "adapter_weight": 0.01}
    modes = {"text_mode": "multi_positive", "adapter": True, "mixing": "semantic"}
    return PretrainSpec(**common, training=modes | weights | training)
