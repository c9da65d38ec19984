"""A saved network, probe or CDTD model, which runs as its ONNX graph."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import Field

from motion.core.errors import InputError
from motion.core.files import fingerprint
from motion.core.workers import available_cores
from motion.predict.settings import GRAPH, MODEL_CONFIG, WEIGHTS, ModelConfig, saved_values
from motion.streams.kinds import Stream

STAMP = "motionlab.weights"  # the graph's note of the weights that it was made from


class GraphConfig(ModelConfig):
    """All of `model.json` that the graph does not hold itself."""

    format_1 = "format streams classes"

    streams: list[Stream] = Field(min_length=1)
    classes: list[str]

    @classmethod
    def read(cls, folder: Path) -> Self:
        values = saved_values(folder)
        if (kind := values.get("kind")) not in ("network", "frozen_features"):
            why = "It reads features, not video" if kind == "cdtd" else "Upgrade motionlab"
            raise InputError(f"{folder} holds a model of kind {kind}. {why}.")
        if not values.get("classes"):
            raise InputError(f"{folder} is an attacker: it predicts attributes, not actions")
        try:
            parts = (
                [values] if kind == "network" else [x["blueprint"] for x in values["extractors"]]
            )
            streams = {name: stream for part in parts for name, stream in part["streams"].items()}
        except (KeyError, TypeError, AttributeError):
            raise InputError(f"{folder / MODEL_CONFIG} is damaged: it names no streams") from None
        own = {key: value for key, value in values.items() if key in cls.model_fields}
        return cls.checked(own | {"streams": list(streams.values())}, folder)


class GraphModel:
    def __init__(self, folder: Path) -> None:
        self.config = config = GraphConfig.read(folder)
        self.streams = config.streams
        remedy = f"Where torch is installed, run: motion-predict --upgrade {folder}"
        if not (folder / GRAPH).is_file():
            raise InputError(f"{folder} has no {GRAPH}. {remedy}")
        try:
            self._session = session = open_graph((folder / GRAPH).read_bytes())
        except InputError as error:
            raise InputError(f"{folder / GRAPH} is damaged ({error}). {remedy}") from None
        wanted = [(stream.kind, [1, *stream.shape]) for stream in self.streams]
        if (
            session.get_modelmeta().custom_metadata_map.get(STAMP) != stamp_of(folder)
            or [(x.name, x.shape) for x in session.get_inputs()] != wanted
            or [x.shape for x in session.get_outputs()] != [[1, len(config.classes)]]
        ):
            raise InputError(f"{folder / GRAPH} was not made from the files beside it. {remedy}")

    def probabilities(self, stored: Sequence[np.ndarray]) -> np.ndarray:
        inputs = {stream.kind: x[None] for stream, x in zip(self.streams, stored, strict=True)}
        return self._session.run(None, inputs)[0][0]


def stamp_of(folder: Path) -> str:
    return fingerprint(folder / WEIGHTS, between=30)


def open_graph(graph: bytes) -> Any:
    """Return a session that sends nothing, reads no other file, and loads no library."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or it reports to its maker, from its import on
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = available_cores(), 4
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
        raise InputError(" ".join(str(error).split())[:300]) from None
