"""Load config: the protocol's defaults, then a preset, then the user's own values."""

from functools import reduce
from pathlib import Path
from typing import Any, TypeVar

from models.core.settings import Training
from motion.core.errors import InputError
from motion.core.files import read_yaml
from motion.core.settings import require
from workflow.config.schema import Config
from workflow.jobs.credentials import read_private_file, without_credentials
from workflow.jobs.environment import PROJECT

CONFIG = PROJECT / "config"

Stage = TypeVar("Stage", bound=Training)

# Mappings that mean nothing when two are mixed, so a later one replaces an earlier one.
_WHOLE = {"classes", "encoder", "arguments", "pretraining"}


def read_user_config(files: list[Path], pairs: list[str]) -> dict[str, Any]:
    """Return what Snakemake makes of some config files, and of the words after `--config`."""
    from snakemake.cli import parse_config
    from snakemake.utils import update_config

    user: dict[str, Any] = {}
    for file in files:
        if not file.is_file():
            raise InputError(f"--configfile: {file} is no file")
        values = read_yaml(file) or {}
        if not isinstance(values, dict):
            raise InputError(f"{file} must hold keys and their values")
        update_config(user, values)
    try:
        update_config(user, parse_config(pairs))
    except ValueError as error:
        raise InputError(f"--config: {error}") from None
    return user


def load_config(user: dict[str, Any]) -> Config:
    """Return the whole config. Its addresses are in their public form."""
    read_private_file()
    user = without_credentials(user)
    presets = {path.stem: path for path in sorted((CONFIG / "presets").glob("*.yaml"))}
    preset = str(user.get("preset", "demo"))
    require(preset, list(presets), "config", "preset")
    layers = map(read_yaml, [CONFIG / "defaults.yaml", CONFIG / "benchmarks.yaml", presets[preset]])
    config = Config.parse(reduce(merged, [*layers, user | {"preset": preset}]), "config")
    for name, model in config.models.items():
        for stage in model.training:
            training_of(config, name, stage, Training)
    config.cdtd.known_dynamics()
    return config


def merged(base: dict[str, Any], changes: dict[str, Any], parent: str = "") -> dict[str, Any]:
    result = dict(base)
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(base.get(key), dict):
            whole = key in _WHOLE or parent == "features"
            result[key] = value if whole else merged(base[key], value, key)
        else:
            # Snakemake leaves every value inside `--config key={...}` as text.
            result[key] = None if value == "null" else value
    return result


def varied(config: Config, values: dict[str, Any], factors: dict[str, float], where: str) -> Config:
    """Return config with some dotted keys set, and others, whole numbers, multiplied."""
    settings = config.model_dump()
    values = without_credentials(values)
    for key in [*values, *factors]:
        *path, last = key.split(".")
        try:
            holder = reduce(dict.__getitem__, path, settings)
            if key not in values and last == "epochs" and holder[last] is None:
                last = "base_steps"  # which is then the stage's length
            holder[last] = values[key] if key in values else _scaled(holder[last], factors[key])
        except (KeyError, TypeError):
            raise InputError(f"{where}: config has no {key} to change") from None
    return Config.parse(settings, where)


def _scaled(value: Any, factor: float) -> Any:
    if isinstance(value, tuple):
        return [_scaled(each, factor) for each in value]
    return round(value * factor)


def training_of(config: Config, model: str, stage: str, kind: type[Stage]) -> Stage:
    """Return a stage's settings, with one model's changes to them."""
    usual = getattr(config.training, stage)
    if not isinstance(usual, kind):
        raise InputError(f"the stage {stage} does not fit this task")
    values = merged(usual.model_dump(), dict(config.models[model].training).get(stage, {}))  # type: ignore[call-overload]
    return usual.parse(values, f"config: models.{model}.training.{stage}")
