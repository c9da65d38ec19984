"""Add an ONNX graph to a saved model, so that it runs without torch."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import torch
from onnx_ir.passes.common import ClearMetadataAndDocStringPass
from torch import nn

from motion.core.errors import InputError
from motion.core.files import atomic
from motion.predict.saved.graph import FINGERPRINT_KEY, open_graph, run_graph, weights_fingerprint
from motion.predict.saved.settings import GRAPH
from motion.streams.kinds import Stream

OPSET = 20
TOLERANCE = 5e-3  # of a probability. Features pass through float16, which may round the other way


def add_graph(folder: Path, module: nn.Module, streams: Sequence[Stream]) -> None:
    """Write a model's graph to its folder, once that has given torch's scores on a test input.

    Args:
        folder: The saved model.
        module: It maps a batch of one stored clip, a tensor for each stream, to its probabilities.
        streams: The model's.

    Raises:
        InputError: torch cannot export the model, or the graph gives other probabilities.
    """
    test_clip = _random_clip(streams, seed=1)  # not the clip that is traced
    try:
        graph = _export(module, streams, weights_fingerprint(folder))
        found = run_graph(open_graph(graph), streams, test_clip)
    except (RuntimeError, ValueError, InputError) as error:
        first_line, _, _ = str(error.__cause__ or error).strip().partition("\n")
        raise InputError(f"this model cannot be made an ONNX graph: {first_line}") from None

    with torch.no_grad():
        wanted = module(*_as_batch(test_clip))[0].numpy()
    difference = np.abs(found - wanted).max()
    if np.isnan(difference) or difference > TOLERANCE:
        raise InputError(f"this model's ONNX graph gives other probabilities, by {difference:.2g}")
    with atomic(folder / GRAPH) as partial:
        partial.write_bytes(graph)


def _export(module: nn.Module, streams: Sequence[Stream], fingerprint: str) -> bytes:
    with _silenced(), torch.no_grad():
        program = torch.onnx.export(
            module,
            _as_batch(_random_clip(streams, seed=0)),
            input_names=[stream.kind for stream in streams],
            output_names=["probabilities"],
            opset_version=OPSET,
            verbose=False,
        )
    assert program is not None
    ClearMetadataAndDocStringPass()(program.model)  # each node has a trace, with local paths
    program.model.metadata_props[FINGERPRINT_KEY] = fingerprint
    return program.model_proto.SerializeToString()


@contextmanager
def _silenced() -> Iterator[None]:
    """Hide the exporter's logs and warnings, which are about libraries that we do not use."""
    logging.disable(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)


def _random_clip(streams: Sequence[Stream], seed: int) -> list[np.ndarray]:
    """Return noise for each stream, as it would be stored, of up to a quarter of its full scale."""
    clip = []
    for stream in streams:
        high = max(stream.full_scale // 4, 1)
        low = -high if stream.is_vector else 0
        values = np.random.default_rng(seed).integers(low, high + 1, stream.shape)
        clip.append(values.astype(stream.dtype))
    return clip


def _as_batch(clip: list[np.ndarray]) -> tuple[torch.Tensor, ...]:
    return tuple(torch.from_numpy(values[None]) for values in clip)
