"""The job that leaves a study's model in one folder, with all that it needs."""

import statistics
from contextlib import suppress

import torch

from models.cdtd.model import Cdtd
from models.features.extract import load_encoder
from models.features.files import Features
from models.features.probe import fit_probe
from models.network import Network
from models.use.recogniser import Recogniser
from models.use.settings import PackSpec, RecogniserBlueprint
from motion.errors import ClipError
from motion.job import Context, run_job
from motion.video.decode import duration


def _recogniser(spec: PackSpec) -> Recogniser:
    if spec.trained:
        cdtd = Cdtd.load(spec.trained)
        classes, head, state = spec.classes, cdtd.blueprint, cdtd.state_dict()
    else:
        assert spec.source is not None
        classes, weight, bias = fit_probe(Features(spec.source))
        head, state = None, {"weight": torch.tensor(weight), "bias": torch.tensor(bias)}
    bare = [each.model_copy(update={"weights": None, "start": None}) for each in spec.extractors]
    model = Recogniser(RecogniserBlueprint(extractors=bare, classes=classes, cdtd=head))
    model.head.load_state_dict(state)
    for encoder, extractor in zip(model.encoders, spec.extractors, strict=True):
        encoder.load_state_dict(load_encoder(extractor).state_dict())
    return model


def main(spec: PackSpec, context: Context) -> None:
    torch.set_num_threads(context.threads)
    model = (
        Network.load(spec.trained) if spec.trained and not spec.extractors else _recogniser(spec)
    )
    lengths = []
    for clip in spec.clips:
        with suppress(ClipError):  # extraction has skipped it too
            if (seconds := duration(clip)) is not None:
                lengths.append(seconds)
    if lengths:
        known = {"usual_seconds": statistics.median(lengths), "longest_seconds": max(lengths)}
        model.blueprint = model.blueprint.model_copy(update=known)
    model.save(context.output)


if __name__ == "__main__":
    run_job(PackSpec, main)
