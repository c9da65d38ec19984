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
from motion.predict.saved.descriptors import DescriptorsConfig, DescriptorsModel
from motion.streams.extractor import Extractor
from motion.streams.recipe import load_recipe
from motion.video.sources.memory import MemorySource
from tests.footage import FLOW, MHI, RGB, SMALL, sliding, texture

STREAMS = {"flow": FLOW, "mhi": MHI, "rgb": RGB}
OWN = "tests.own_backbone:tiny"
# A texture's step in each frame, x then y. The models' classes are the first three.
WAYS = {"down": (0, 2), "left": (-2, 0), "right": (2, 0)}
STEPS = WAYS | {"aslant": (1, 1), "still": (0, 0), "slow": (0.5, 0)}
PRIVATE = {"flow": {"frames": 8, "size": 24, "protection": {"frames": 8, "size": 32}}, "mhi": None}
FACTS = {"usual_seconds": 1.2, "longest_seconds": 1.5, "unknown_below": 0.7}


@cache
def _fit(private, flow_method):
    recipe = PRIVATE if private else SMALL
    recipe = recipe | {"flow": recipe["flow"] | {"method": flow_method}}
    streams = list(load_recipe(recipe).streams().values())
    extractor = Extractor(streams)
    clips, labels, people = [], [], []
    for person in range(5):
        for label, (dx, dy) in enumerate(WAYS.values()):
            clips.append(extractor.extract(MemorySource(sliding(dx=dx, dy=dy, seed=person + 1))))
            labels.append(label)
            people.append(person)

    vocabularies, vectors = [], []
    for number, stream in enumerate(streams):
        fields = [stream.fields(clip[number].stored) for clip in clips]
        vocabulary = Vocabulary.fit([describe_patches(field, 200) for field in fields], 0)
        vocabularies.append(vocabulary)
        vectors.append(np.stack([vocabulary.encode(describe_patches(field)) for field in fields]))

    def read_rows(rows):
        return [stream_vectors[rows] for stream_vectors in vectors]

    ridge, _ = fit_ridge(read_rows, np.array(labels), np.array(people))
    return streams, vocabularies, ridge


def write_model(folder, private=False, framing=None, flow_method="farneback", **facts):
    """Save a descriptors model, whose training clips lasted 1.2 s at 10 frames a second.

    `framing` changes its streams after training, and `facts` change its config.
    """
    streams, vocabularies, ridge = _fit(private, flow_method)
    config = DescriptorsConfig(
        version=1,
        streams=[stream.model_copy(update=framing) for stream in streams],
        classes=list(WAYS),
        **FACTS | facts,
    )
    DescriptorsModel(config, vocabularies, ridge).save(folder)
    return folder


def small_model(folder, **changes):
    """Return the model of `write_model`, as a user loads it."""
    return motion.load_model(write_model(folder / "model", **changes))


def write_network(folder, streams, seed=0, **architecture):
    """Save an untrained network of three classes, with no graph."""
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
    network({kind: torch.rand(2, STREAMS[kind].channels, 4, 29, 29) / 4 for kind in streams})
    network.save(folder)
    return folder


def recording(script, fps=10, seed=0):
    """Return frames that follow a script such as `still 2, left 1.5`, in seconds."""
    steps = []
    for part in script.split(","):
        way, seconds = part.split()
        steps += [STEPS[way]] * round(float(seconds) * fps)
    image = texture(48, 64, seed)
    offsets = np.cumsum(steps, axis=0).astype(int)
    return np.stack([np.roll(image, (y, x), axis=(0, 1)) for x, y in offsets])


def event_labels(events):
    """Return the label of each event."""
    return [event.label for event in events]
