"""The job that leaves a study's model in one folder, with all that it needs."""

from typing import Any

import torch

from models.cdtd.model import Cdtd
from models.core.saving import PortableModel
from models.export.facts import training_facts, training_footage
from models.export.recogniser import Recogniser
from models.export.runners import NetworkRunner, RecogniserRunner, Runner
from models.export.settings import PackSpec, RecogniserConfig
from models.features.extract import load_encoder
from models.features.files import Features
from models.features.probe import fit_target, pool_steps
from models.networks.network import Network
from models.networks.settings import NetworkConfig
from motion.core.errors import InputError
from motion.core.job import Context, run_job
from motion.core.messages import log
from motion.core.scores import LABEL
from motion.predict.saved.loader import read_graph_config
from motion.predict.saved.settings import GRAPH, UNRECORDED
from motion.video.framing import FootageStats


def main(spec: PackSpec, context: Context) -> None:
    """Save a network, or frozen encoders with their head, and add its ONNX graph."""
    torch.set_num_threads(context.threads)
    model: PortableModel
    runner_class: type[Runner]
    if spec.extractors:
        model = _build_recogniser(spec)
        runner_class = RecogniserRunner
    else:
        model = _load_network(spec)
        runner_class = NetworkRunner

    folder = context.output
    (folder / GRAPH).unlink(missing_ok=True)  # an earlier model's, which must not outlive it
    model.save(folder)
    runner = runner_class(model, read_graph_config(folder))
    try:
        runner.save_graph(folder)
    except InputError as error:  # torch cannot export every backbone, and the model still runs
        log.warning(f"{error}. Only `motion-predict` runs it, with torch.")


def _load_network(spec: PackSpec) -> Network:
    assert spec.trained is not None
    network = Network.load(spec.trained)
    footage, facts = _measure_clips(spec, network.config)
    network.config = network.config.with_footage(footage).model_copy(update=facts)
    return network


def _build_recogniser(spec: PackSpec) -> Recogniser:
    """Join the frozen encoders and a head into a model that names no file of the workflow."""
    assert spec.source is not None
    train = Features(spec.source)
    if spec.trained:
        cdtd = Cdtd.load(spec.trained)
        classes = spec.classes
        head_weights = cdtd.state_dict()
        # The videos are listed once, for the whole model.
        cdtd_config = cdtd.config.model_copy(update={"training_videos": [UNRECORDED]})
    else:
        probe = fit_target(pool_steps(train.array(), "max"), train.examples, LABEL)
        classes = probe.classes
        head_weights = {"weight": torch.tensor(probe.weight), "bias": torch.tensor(probe.bias)}
        cdtd_config = None

    footage, facts = _measure_clips(spec, spec.extractors[0].network)
    extractors = []
    starts = []
    for extractor in spec.extractors:
        network = extractor.network.with_footage(footage)
        changes = {"network": network, "weights": None, "start": None}
        extractors.append(extractor.model_copy(update=changes))
        if extractor.start:
            starts.append(NetworkConfig.read(extractor.start))
    config = RecogniserConfig(extractors=extractors, classes=classes, cdtd=cdtd_config)
    config = config.trained_on(train.examples, *starts).model_copy(update=facts)

    model = Recogniser(config)
    model.head.load_state_dict(head_weights)
    for encoder, extractor in zip(model.encoders, spec.extractors, strict=True):
        encoder.load_state_dict(load_encoder(extractor).state_dict())
    return model


def _measure_clips(
    spec: PackSpec, network: NetworkConfig
) -> tuple[FootageStats | None, dict[str, Any]]:
    """Return the training clips' footage, and the fields of `training_facts`."""
    stream = next(iter(network.streams.values()))  # all are framed alike
    footage = training_footage(spec.clips, stream, spec.probes)
    facts = training_facts(spec.clips, stream.with_footage(footage), spec.held_out)
    return footage, facts


if __name__ == "__main__":
    run_job(PackSpec, main)
