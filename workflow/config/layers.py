"""Load config: the protocol's defaults, then a preset, then the user's own values."""

from pathlib import Path
from typing import Any, TypeVar

from models.training.settings import Training
from motion.core.errors import InputError
from motion.core.files import read_yaml
from motion.core.settings import require
from workflow.config.schema import Config, StageName
from workflow.jobs.credentials import read_private_file, without_credentials
from workflow.jobs.environment import PROJECT

CONFIG = PROJECT / "config"

Stage = TypeVar("Stage", bound=Training)

# Mappings that mean nothing when two are mixed, so a later one replaces an earlier one.
_REPLACED_WHOLE = {"classes", "encoder", "arguments", "pretraining"}


def read_user_config(files: list[Path], pairs: list[str]) -> dict[str, Any]:
    """Return the user's values, as Snakemake would read them from its command line.

    Args:
        files: The files after `--configfile`.
        pairs: The words after `--config`, each `KEY=VALUE`.
    """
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
    """Lay the user's values over the defaults and the preset, and check the result.

    Addresses in the result are in their public form, with no password or token.

    Raises:
        InputError: if a key is unknown, or a value is wrong.
    """
    read_private_file()
    user = without_credentials(user)
    presets = {path.stem: path for path in sorted((CONFIG / "presets").glob("*.yaml"))}
    preset = str(user.get("preset", "demo"))
    require(preset, list(presets), "config", "preset")

    values = read_yaml(CONFIG / "defaults.yaml")
    values = merged(values, read_yaml(CONFIG / "benchmarks.yaml"))
    values = merged(values, read_yaml(presets[preset]))
    values = merged(values, user | {"preset": preset})
    config = Config.parse(values, "config")
    _check_partial_settings(config)
    return config


def _check_partial_settings(config: Config) -> None:
    """Check the keys that change other settings, and so are typed only once they are applied."""
    for name, model in config.models.items():
        for stage in model.training:
            stage_settings(config, name, stage, Training)
    config.cdtd.known_dynamics()


def merged(base: dict[str, Any], changes: dict[str, Any], parent: str = "") -> dict[str, Any]:
    """Return `base` with `changes` laid over it, key by key. Both lie under the key `parent`."""
    result = dict(base)
    for key, value in changes.items():
        both_nest = isinstance(value, dict) and isinstance(base.get(key), dict)
        replaced_whole = key in _REPLACED_WHOLE or parent == "features"
        if both_nest and not replaced_whole:
            result[key] = merged(base[key], value, key)
        elif value == "null":  # Snakemake leaves every value inside `--config key={...}` as text
            result[key] = None
        else:
            result[key] = value
    return result


def stage_settings(config: Config, model: str, stage: StageName, kind: type[Stage]) -> Stage:
    """Return the settings of a stage of training, with one model's changes to them.

    Args:
        model: A key of `models`.
        stage: A key of `training`.
        kind: The class of settings that the caller needs.

    Raises:
        InputError: if the stage is of another kind, or the model's changes are wrong.
    """
    defaults = getattr(config.training, stage)
    if not isinstance(defaults, kind):
        raise InputError(f"the stage {stage} does not fit this task")
    values = merged(defaults.model_dump(), config.models[model].training.get(stage, {}))
    return defaults.parse(values, f"config: models.{model}.training.{stage}")
