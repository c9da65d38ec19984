"""Load config: the protocol's defaults, then a preset, then the user's own values."""

from pathlib import Path
from typing import Any

from models.settings import Training
from motion.errors import InputError
from motion.files import read_yaml
from motion.settings import suggest
from workflow.schema import Config, Stage

PROJECT = Path(__file__).parent.parent
CONFIG = PROJECT / "config"

# Mappings that mean nothing when two are mixed, so a later one replaces an earlier one.
_WHOLE = {"classes", "encoder", "arguments", "pretraining"}


def load_config(user: dict[str, Any]) -> Config:
    presets = {path.stem: path for path in sorted((CONFIG / "presets").glob("*.yaml"))}
    preset = str(user.get("preset", "demo"))
    if preset not in presets:
        raise InputError(f"config: there is no preset {preset!r}. {suggest(preset, list(presets))}")
    values = merged(read_yaml(CONFIG / "defaults.yaml"), read_yaml(presets[preset]))
    config = Config.parse(merged(values, user | {"preset": preset}), "config")
    for name, model in config.models.items():
        for stage in model.training:
            training_of(config, name, stage)
    return config


def merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    result = dict(base)
    for key, value in changes.items():
        both = isinstance(value, dict) and isinstance(base.get(key), dict) and key not in _WHOLE
        # Snakemake leaves every value inside `--config key={...}` as text.
        result[key] = merged(base[key], value) if both else None if value == "null" else value
    return result


def training_of(config: Config, model: str, stage: Stage) -> Training:
    """Return a stage's settings, with one model's changes to them."""
    usual: Training = getattr(config.training, stage)
    values = merged(usual.model_dump(), config.models[model].training.get(stage, {}))
    return usual.parse(values, f"config: models.{model}.training.{stage}")
