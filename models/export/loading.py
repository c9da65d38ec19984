"""Choose how `motion-predict` runs a model: as `motion.load_model` does, or else with torch."""

import shutil
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from motion.core.errors import InputError
from motion.predict.graph import GraphConfig
from motion.predict.model import load_scorer
from motion.predict.settings import GRAPH, MODEL_CONFIG, WEIGHTS, saved_values
from motion.predict.watcher import Scorer

if TYPE_CHECKING:
    from models.export.networks import TorchModel


def scorer_of(folder: Path, labels: list[str], trusted_backbone: str | None) -> Scorer:
    values = saved_values(folder)
    if labels:
        if not values.get("text_encoder"):
            raise InputError("--labels needs a text-aligned model, such as an I3D or an X3D")
        model = _with_torch(folder, trusted_backbone, "--labels")
        model.use_labels(labels)
        return model
    if values.get("kind") == "descriptors" or (folder / GRAPH).exists() or not find_spec("torch"):
        return load_scorer(folder)
    return _with_torch(folder, trusted_backbone, "this model")


def upgrade(folder: Path, trusted_backbone: str | None) -> str:
    """Let a model run without torch, and for all who may read its description. Say so."""
    if saved_values(folder).get("kind") != "descriptors":
        model = _with_torch(folder, trusted_backbone, "--upgrade")
        from models.export.onnx_graph import add_graph

        add_graph(folder, model)
    if (folder / WEIGHTS).stat().st_mode != (folder / MODEL_CONFIG).stat().st_mode:
        shutil.copymode(folder / MODEL_CONFIG, folder / WEIGHTS)
    load_scorer(folder)
    return f"{folder} runs without torch"


def _with_torch(folder: Path, trusted_backbone: str | None, what: str) -> "TorchModel":
    GraphConfig.read(folder)  # refuse a wrong folder at once
    if not find_spec("torch"):
        raise InputError(f"{what} needs torch, which the light install leaves out")
    from models.export.networks import TorchModel

    return TorchModel.load(folder, trusted_backbone)
