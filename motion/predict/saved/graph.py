"""A saved network, probe or CDTD model, which runs as its ONNX graph."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field

from motion.core.errors import InputError
from motion.core.files import fingerprint
from motion.core.workers import available_cores
from motion.predict.saved.base import WindowModel
from motion.predict.saved.settings import GRAPH, WEIGHTS, ModelConfig
from motion.streams.kinds import Stream

FINGERPRINT_KEY = "motionlab.weights"  # in a graph's metadata: the weights that it was made from
LOG_ONLY_FATAL_ERRORS = 4
MAX_ERROR_LENGTH = 300


class GraphConfig(ModelConfig):
    """The part of `model.json` that running a graph needs. The graph holds the rest itself."""

    always_written = ("format", "streams", "classes")

    streams: list[Stream] = Field(min_length=1)
    classes: list[str]


class GraphModel(WindowModel):
    """Runs the graph in a model's folder with onnxruntime, on the CPU.

    Raises:
        InputError: The graph is missing or damaged, or is another model's.
    """

    def __init__(self, folder: Path, config: GraphConfig) -> None:
        self.config = config
        self.streams = config.streams
        self.classes = config.classes

        path = folder / GRAPH
        remedy = f"Where torch is installed, run: motion-predict --upgrade {folder}"
        if not path.is_file():
            raise InputError(f"{folder} has no {GRAPH}. {remedy}")
        try:
            self._session = open_graph(path.read_bytes())
        except InputError as error:
            raise InputError(f"{path} is damaged ({error}). {remedy}") from None
        if not self._was_made_from(folder):
            raise InputError(f"{path} was not made from the files beside it. {remedy}")

    def probabilities(self, stored: Sequence[np.ndarray]) -> np.ndarray:
        return run_graph(self._session, self.streams, stored)

    def _was_made_from(self, folder: Path) -> bool:
        """Tell whether the graph has the folder's weights, streams and number of classes."""
        metadata = self._session.get_modelmeta().custom_metadata_map
        inputs = [(node.name, node.shape) for node in self._session.get_inputs()]
        output_shapes = [node.shape for node in self._session.get_outputs()]
        return (
            metadata.get(FINGERPRINT_KEY) == weights_fingerprint(folder)
            and inputs == [(stream.kind, [1, *stream.shape]) for stream in self.streams]
            and output_shapes == [[1, len(self.classes)]]
        )


def weights_fingerprint(folder: Path) -> str:
    """Return what ties a graph to the weights of a saved model."""
    return fingerprint(folder / WEIGHTS, between=30)


def open_graph(graph: bytes) -> Any:
    """Return an onnxruntime session that sends nothing, reads no other file, and loads no library.

    Raises:
        InputError: The bytes are no graph that can run so.
    """
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or it reports to its maker, from its import on
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = available_cores()
    options.log_severity_level = LOG_ONLY_FATAL_ERRORS
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # A graph may name files as its weights. Nothing lies under this.
    options.add_session_config_entry(
        "session.model_external_initializers_file_folder_path", os.devnull
    )
    try:
        return onnxruntime.InferenceSession(
            graph, options, ["CPUExecutionProvider"], read_config_from_model=False
        )
    except Exception as error:  # its errors have no base class of their own
        one_line = " ".join(str(error).split())
        raise InputError(one_line[:MAX_ERROR_LENGTH]) from None


def run_graph(session: Any, streams: Sequence[Stream], stored: Sequence[np.ndarray]) -> np.ndarray:
    """Return each class's probability, from a session of `open_graph` and one clip's streams."""
    batch = {stream.kind: clip[None] for stream, clip in zip(streams, stored, strict=True)}
    (probabilities,) = session.run(None, batch)
    return probabilities[0]
