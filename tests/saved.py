"""Small saved models, and recordings of sliding textures for them to watch."""

from functools import cache

import numpy as np
import torch

import motion
from models.descriptors.ridge import fit_ridge
from models.networks.network import Network
from models.networks.settings import NetworkConfig
from motion.descriptors.fisher import Vocabulary
from motion.descriptors.patches import describe_patches
from motion.predict.descriptors import DescriptorsModel
from motion.predict.settings import DescriptorsConfig
from motion.streams.extractor import Extractor
from motion.streams.recipe import load_recipe
from motion.video.sources.memory import MemorySource
from tests.footage import FLOW, MHI, RGB, SMALL, sliding, texture

STREAMS = {"flow": FLOW, "mhi": MHI, "rgb": RGB}
OWN = "tests.own_backbone:tiny"
WAYS = {"down": (0, 2), "left": (-2, 0), "right": (2, 0)}
STEPS = WAYS | {"aslant": (1, 1), "still": (0, 0), "slow": (0.5, 0)}
PRIVATE = {"flow": {"frames": 8, "size": 24, "protection": {"frames": 8, "size": 32}}, "mhi": None}


@cache
def _fitted(private):
    streams = list(load_recipe(PRIVATE if private else SMALL).streams().values())
    clips = [sliding(dx=dx, dy=dy, seed=seed) for seed in range(1, 6) for dx, dy in WAYS.values()]
    stored = [[clip.stored for clip in Extractor(streams).extract(MemorySource(x))] for x in clips]
    vocabularies, vectors = [], []
    for stream, own in zip(streams, zip(*stored, strict=True), strict=True):
        vocabulary = Vocabulary.fit([describe_patches(stream.fields(x), 200) for x in own], 0)
        vectors.append(
            np.stack([vocabulary.encode(describe_patches(stream.fields(x))) for x in own])
        )
        vocabularies.append(vocabulary)
    numbers = np.arange(len(clips))
    ridge, _ = fit_ridge(lambda some: [x[some] for x in vectors], numbers % 3, numbers // 3)
    return streams, vocabularies, ridge


def write_model(folder, private=False, framing=None, **facts):
    """Its training clips lasted 1.2 s, at 10 frames a second."""
    streams, *rest = _fitted(private)
    config = DescriptorsConfig(
        version=1,
        streams=[stream.model_copy(update=framing) for stream in streams],
        classes=list(WAYS),
        **{"usual_seconds": 1.2, "longest_seconds": 1.5, "unknown_below": 0.7} | facts,
    )
    DescriptorsModel(config, *rest).save(folder)
    return folder


def small_model(folder, **changes):
    return motion.load_model(write_model(folder / "model", **changes))


def write_network(folder, streams, seed=0, **architecture):
    config = NetworkConfig(
        architecture={"streams": streams} | architecture,
        streams={kind: STREAMS[kind] for kind in streams},
        crops=dict.fromkeys(streams, 29),
        classes=["a", "b", "c"],
    )
    torch.manual_seed(seed)
    network = Network(config)
    for module in network.modules():  # without fitting statistics, the scores hardly vary
        if hasattr(module, "momentum"):
            module.momentum = 1.0
    network({k: torch.rand(2, STREAMS[k].channels, 4, 29, 29) / 4 for k in streams})
    network.save(folder)
    return folder


def recording(script, fps=10, seed=0):
    """Return frames that follow a script such as `still 2, left 1.5`, in seconds."""
    parts = [part.split() for part in script.split(",")]
    steps = [STEPS[way] for way, seconds in parts for _ in range(round(float(seconds) * fps))]
    image = texture(48, 64, seed)
    return np.stack([np.roll(image, (y, x), (0, 1)) for x, y in np.cumsum(steps, 0).astype(int)])
