"""Make config's paths absolute, since a rehearsal works in another folder than the user's."""

import os
from typing import Any

from workflow.config.schema import Config

_NEVER_PATHS = ("library", "templates", "prompt")  # keys that lie among those that may hold paths


def absolute_paths(config: Config) -> dict[str, Any]:
    """Return the changes that let config's files be found from another working folder."""
    settings = config.model_dump(mode="json")
    return {
        "data_root": os.path.abspath(config.data_root.expanduser()),
        "datasets": {
            name: _make_absolute({"store": dataset.store})
            for name, dataset in config.datasets.items()
        },
        "roles": {"pretraining": _absolute_pretraining(settings["roles"]["pretraining"])},
        "text": _make_absolute(settings["text"]),
        "models": {
            name: _make_absolute({"name": model.name, "weights": model.weights})
            for name, model in config.models.items()
        },
        "features": {
            name: _make_absolute(features.model_dump(mode="json", exclude_unset=True))
            for name, features in config.features.items()
        },
    }


def _absolute_pretraining(role: str | dict[str, str] | None) -> str | dict[str, str] | None:
    """A benchmark's name stays a name, though a folder here may have the same."""
    if not isinstance(role, dict):
        return role
    return {model: os.path.abspath(os.path.expanduser(path)) for model, path in role.items()}


def _make_absolute(value: Any) -> Any:
    """Make each text absolute that names a file or a folder. Others name models on a hub."""
    if isinstance(value, dict):
        return {
            key: inner if key in _NEVER_PATHS else _make_absolute(inner)
            for key, inner in value.items()
        }
    if isinstance(value, list):
        return [_make_absolute(inner) for inner in value]
    if not isinstance(value, str):
        return value
    path = value.removeprefix("local-dir:")
    if not os.path.exists(path):
        return value
    prefix = value.removesuffix(path)
    return prefix + os.path.abspath(path)
