"""Open a saved model. This is the only module that asks which kind of model a folder holds."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name

from motion.core.errors import InputError
from motion.core.plugins import find_subclasses, index_by_name
from motion.predict.saved.base import NativeModel, SavedModel
from motion.predict.saved.graph import GraphConfig, GraphModel
from motion.predict.saved.settings import GRAPH, MODEL_CONFIG, read_config_values
from motion.predict.saved.torch_model import TorchModel

# These kinds run as their ONNX graphs, or else with torch. Their classes for torch are named, and
# not imported: `models` stands on `motion`, and the light install leaves it out.
TORCH_MODELS = {
    "network": "models.export.runners:NetworkRunner",
    "frozen_features": "models.export.runners:RecogniserRunner",
}


@cache
def native_models() -> dict[str, type[NativeModel]]:
    """Return the classes of the models that need no torch, by the `kind` in `model.json`."""
    found = find_subclasses("motion.predict.saved", NativeModel)
    return index_by_name(found, names=lambda model_class: [model_class.kind])


def open_model(folder: Path) -> SavedModel:
    """Open a model. This imports no torch, and runs no code that the folder names.

    Raises:
        InputError: The folder holds no model that can run so.
    """
    kind = _read_kind(folder)
    if kind in native_models():
        return native_models()[kind].load(folder)
    return GraphModel(folder, read_graph_config(folder))


def open_any_model(folder: Path, trusted_backbone: str | None = None) -> SavedModel:
    """Open a model as `open_model` does, or with torch if it lacks its graph.

    Args:
        folder: A saved model.
        trusted_backbone: The one `module:factory` of a user's own that may be imported.
    """
    lacks_graph = _read_kind(folder) in TORCH_MODELS and not (folder / GRAPH).exists()
    if lacks_graph and find_spec("torch"):
        return _open_with_torch(folder, trusted_backbone, needed_by="this model")
    return open_model(folder)


def open_with_labels(
    folder: Path, labels: list[str], trusted_backbone: str | None = None
) -> SavedModel:
    """Open a text-aligned network with torch, to choose among `labels` in place of its classes."""
    is_network = _read_kind(folder) == "network"
    if not is_network or not read_config_values(folder).get("text_encoder"):
        raise InputError("--labels needs a text-aligned model, such as an I3D or an X3D")
    model = _open_with_torch(folder, trusted_backbone, needed_by="--labels")
    model.use_labels(labels)
    return model


def upgrade_model(folder: Path, trusted_backbone: str | None = None) -> None:
    """Give a model its ONNX graph, if its kind needs one, and check that it opens without torch."""
    if _read_kind(folder) in TORCH_MODELS:
        model = _open_with_torch(folder, trusted_backbone, needed_by="--upgrade")
        model.save_graph(folder)
    open_model(folder)


def read_graph_config(folder: Path) -> GraphConfig:
    """Read the streams, classes and threshold of a model of one of the kinds in `TORCH_MODELS`."""
    values = read_config_values(folder)
    if not values.get("classes"):
        raise InputError(f"{folder} is an attacker: it predicts attributes, not actions")
    try:
        if values["kind"] == "network":
            networks = [values]
        else:
            networks = [extractor["blueprint"] for extractor in values["extractors"]]
        streams: dict[str, object] = {}  # by their kind, since networks may share one
        for network in networks:
            streams.update(network["streams"].items())
    except (KeyError, TypeError, AttributeError):
        raise InputError(f"{folder / MODEL_CONFIG} is damaged: it names no streams") from None

    needed = {key: value for key, value in values.items() if key in GraphConfig.model_fields}
    needed["streams"] = list(streams.values())
    return GraphConfig.from_values(needed, folder)


def _read_kind(folder: Path) -> str:
    """Return the kind of model in a folder, and refuse one that cannot run on video."""
    kind = str(read_config_values(folder).get("kind"))
    if kind not in native_models() and kind not in TORCH_MODELS:
        advice = "It reads features, not video" if kind == "cdtd" else "Upgrade motionlab"
        raise InputError(f"{folder} holds a model of kind {kind}. {advice}.")
    return kind


def _open_with_torch(folder: Path, trusted_backbone: str | None, needed_by: str) -> TorchModel:
    config = read_graph_config(folder)  # refuse a wrong folder before torch takes seconds to load
    if not find_spec("torch"):
        raise InputError(f"{needed_by} needs torch, which the light install leaves out")
    try:
        model_class: type[TorchModel] = resolve_name(TORCH_MODELS[_read_kind(folder)])
    except ModuleNotFoundError as error:  # as where torch was added to the light install
        raise InputError(f"{needed_by} needs the full install ({error})") from None
    return model_class.load(folder, config, trusted_backbone)
