"""Change config by dotted keys, such as `recipe.mhi.tau`, for one row, column or study."""

from collections.abc import Iterable
from typing import Any

from pydantic import PositiveFloat

from motion.core.errors import InputError
from motion.core.settings import Settings
from workflow.config.schema import Config, Roles
from workflow.jobs.credentials import without_credentials

# Clips are listed once for all tables, and a column's roles are looked up before its changes.
_FIXED_SECTIONS = ("data_root", "datasets", "benchmarks", "studies", "study_input", "published")
_FIXED_ROLES = tuple(f"roles.{role}" for role in Roles.model_fields if role != "pretraining")


class Changes(Settings):
    """Dotted config keys to `set`, or to `scale`. `model.` stands for the row's own model."""

    set: dict[str, Any] = {}
    scale: dict[str, PositiveFloat] = {}


def check_changes(keys: Iterable[str], where: str) -> None:
    """Refuse the dotted config keys that a row, a column or a study would change in vain."""
    for key in keys:
        section = key.partition(".")[0]
        # A benchmark's `mirror` is read only in training, so it may differ between rows.
        in_fixed_section = section in _FIXED_SECTIONS and not key.endswith(".mirror")
        if in_fixed_section or key in _FIXED_ROLES:
            raise InputError(
                f"{where}: {key} cannot be changed for one row, column or study. "
                "Add a benchmark to config, and name that."
            )


def apply_changes(
    config: Config, values: dict[str, Any], factors: dict[str, float], where: str
) -> Config:
    """Return a changed copy of config.

    Args:
        values: The dotted keys to set, in order.
        factors: The dotted keys of whole numbers or sizes to multiply. A key that is set is not.
        where: The name, in messages, of what asks for the changes.

    Raises:
        InputError: if a key does not exist, or the result is no valid config.
    """
    settings = config.model_dump()
    values = without_credentials(values)
    for key in [*values, *factors]:
        *path, name = key.split(".")
        try:
            section = settings
            for part in path:
                section = section[part]
            if key in values:
                section[name] = values[key]
            else:
                _scale(section, name, factors[key])
        except (KeyError, TypeError):
            raise InputError(f"{where}: config has no {key} to change") from None
    return Config.parse(settings, where)


def _scale(section: dict[str, Any], name: str, factor: float) -> None:
    if name == "epochs" and section[name] is None:
        name = "base_steps"  # which is then the stage's length
    value = section[name]
    if isinstance(value, tuple):
        section[name] = [round(side * factor) for side in value]
    else:
        section[name] = round(value * factor)
