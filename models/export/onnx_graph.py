"""Add an ONNX graph to a saved model, so that it runs without torch."""

import logging
import warnings
from pathlib import Path

import numpy as np
import torch
from onnx_ir.passes.common import ClearMetadataAndDocStringPass

from models.export.networks import TorchModel
from motion.core.errors import InputError
from motion.core.files import atomic
from motion.predict.graph import STAMP, open_graph, stamp_of
from motion.predict.settings import GRAPH
from motion.streams.kinds import Stream

OPSET = 20
TOLERANCE = 5e-3  # of a probability. Features pass through float16, which may round the other way


def add_graph(folder: Path, model: TorchModel) -> None:
    """Write the graph of the `model` in `folder`, if it gives that model's scores."""
    names: list[str] = [stream.kind for stream in model.streams]
    traced, tried = ([_noise(stream, seed) for stream in model.streams] for seed in (0, 1))
    try:
        graph = _exported(model, names, traced, stamp_of(folder))
        found = open_graph(graph).run(None, {k: x[None] for k, x in zip(names, tried, strict=True)})
    except (RuntimeError, ValueError, InputError) as error:
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise InputError(f"this model cannot be made an ONNX graph: {cause}") from None
    if not (worst := np.abs(found[0][0] - model.probabilities(tried)).max()) <= TOLERANCE:
        raise InputError(f"this model's ONNX graph gives other probabilities, by {worst:.2g}")
    with atomic(folder / GRAPH) as partial:
        partial.write_bytes(graph)


def _exported(model: TorchModel, names: list[str], stored: list[np.ndarray], stamp: str) -> bytes:
    inputs = tuple(torch.from_numpy(x[None]) for x in stored)
    logging.disable(logging.ERROR)  # it talks of libraries that we do not use
    try:
        with warnings.catch_warnings(action="ignore"), torch.no_grad():
            program = torch.onnx.export(
                model,
                inputs,
                input_names=names,
                output_names=["probabilities"],
                opset_version=OPSET,
                verbose=False,
            )
    finally:
        logging.disable(logging.NOTSET)
    assert program is not None
    ClearMetadataAndDocStringPass()(program.model)  # each node has a trace, with local paths
    program.model.metadata_props[STAMP] = stamp
    return program.model_proto.SerializeToString()


def _noise(stream: Stream, seed: int) -> np.ndarray:
    most = max(stream.full_scale // 4, 1)
    values = np.random.default_rng(seed).integers(-most * stream.is_vector, most + 1, stream.shape)
    return values.astype(stream.dtype)
