"""The job that leaves a study's model in one folder, with all that it needs."""

import torch

from models.cdtd.model import Cdtd
from models.export.facts import facts_of, footage_of
from models.export.networks import TorchModel
from models.export.onnx_graph import add_graph
from models.export.recogniser import Recogniser
from models.export.settings import PackSpec, RecogniserConfig
from models.features.extract import load_encoder
from models.features.files import Features
from models.features.probe import fit_target, pool_steps
from models.networks.network import Network
from models.networks.settings import NetworkConfig
from motion.core.errors import InputError
from motion.core.job import Context, run_job
from motion.core.scores import LABEL
from motion.predict.graph import GraphConfig
from motion.predict.settings import GRAPH, UNRECORDED


def _recogniser(spec: PackSpec) -> Recogniser:
    assert spec.source is not None
    clips = Features(spec.source)
    if spec.trained:
        cdtd = Cdtd.load(spec.trained)
        classes, state = spec.classes, cdtd.state_dict()
        head = cdtd.config.model_copy(update={"training_videos": [UNRECORDED]})  # listed once
    else:
        classes, weight, bias = fit_target(pool_steps(clips.array(), "max"), clips.examples, LABEL)
        head, state = None, {"weight": torch.tensor(weight), "bias": torch.tensor(bias)}
    bare = [each.model_copy(update={"weights": None, "start": None}) for each in spec.extractors]
    starts = [NetworkConfig.read(each.start) for each in spec.extractors if each.start]
    config = RecogniserConfig(extractors=bare, classes=classes, cdtd=head)
    model = Recogniser(config.trained_on(clips.examples, *starts))
    model.head.load_state_dict(state)
    for encoder, extractor in zip(model.encoders, spec.extractors, strict=True):
        encoder.load_state_dict(load_encoder(extractor).state_dict())
    return model


def main(spec: PackSpec, context: Context) -> None:
    torch.set_num_threads(context.threads)
    model = (
        Network.load(spec.trained) if spec.trained and not spec.extractors else _recogniser(spec)
    )
    network = spec.extractors[0].network if isinstance(model, Recogniser) else model.config
    stream = next(iter(network.streams.values()))
    footage = footage_of(spec.clips, stream, spec.probes)
    facts = facts_of(spec.clips, stream.with_footage(footage), spec.held_out)
    if isinstance(model, Recogniser):
        facts["extractors"] = [
            each.model_copy(update={"network": each.network.with_footage(footage)})
            for each in model.config.extractors
        ]
    else:
        facts["streams"] = network.with_footage(footage).streams
    model.config = model.config.model_copy(update=facts)
    (context.output / GRAPH).unlink(missing_ok=True)
    model.save(context.output)
    try:
        add_graph(context.output, TorchModel(model, GraphConfig.read(context.output)))
    except InputError as error:  # as with some custom backbones
        print(f"warning: {error}. Only `motion-predict` runs it, with torch.")


if __name__ == "__main__":
    run_job(PackSpec, main)
