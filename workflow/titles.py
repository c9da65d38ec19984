"""Name the models that really ran."""

from collections.abc import Iterable

from models.settings import Architecture
from workflow.schema import Config

BASELINES = {
    "chance": "Chance",
    "majority": "Majority",
    "always_positive": "Always positive",
    "action_only": "Action only",
}
HEADS = {
    "ce": "CDTD, CE",
    "nce": "CDTD, NCE",
    "linear": "Linear probe",
    "linear_u": "Linear probe + u",
}


def streams_title(streams: Iterable[str]) -> str:
    return " + ".join(kind if kind == "flow" else kind.upper() for kind in streams)


def model_title(architecture: Architecture, *, from_scratch: bool = False) -> str:
    known = {"i3d": "I3D", "x3d": "X3D", "r2plus1d": "R(2+1)D-18"}
    name = known.get(architecture.backbone) or architecture.name or architecture.backbone
    changes = [
        *(
            f"{key} {size:g}"
            for key in ("width", "depth")
            if (size := getattr(architecture, key)) != 1
        ),
        *(["custom size"] if architecture.arguments and architecture.per_frame else []),
        *(["from scratch"] if from_scratch and not architecture.pretrained else []),
    ]
    remark = f" ({', '.join(changes)})" if changes else ""
    return f"{name}{remark}, {streams_title(architecture.streams)}"


def features_title(config: Config, name: str) -> str:
    features = config.features[name]
    if features.model:
        return model_title(config.models[features.model])
    return f"{features.name}, RGB" if features.library else f"{name} (imported)"
