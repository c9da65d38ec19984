"""A table's row: which learner runs, and on which streams."""

from typing import Annotated, Literal, Self, TypeVar

from pydantic import StringConstraints

from motion.audit.attackers.base import ClipOrFrame
from motion.core.settings import NAME
from motion.streams.kinds import Kind
from workflow.config.changes import Changes
from workflow.config.schema import Config

Value = TypeVar("Value")


class Row(Changes):
    """A row of a table's layout. The fields are its YAML keys.

    Attributes:
        method: A baseline, a key of `models`, or `LEARNER_STREAMS`. With `model`, `head` or
            `features`, it is a free id.
        model: The learner, or a key of `models`.
        streams: What `model` reads, in place of its own streams.
        head: `linear` for the probe on a clip's mean feature, or one of CDTD's heads.
        features: A key of `features`, or `imported` for a row for each set of files.
        title: The row's name in the printed table. By default its learner names it.
        variant: What tells rows of one method apart. It may hold config keys, such as `{seed}`.
        view: How much of a clip an attacker sees. By default its stage says.
        with_action: Whether one of the panel's attackers may use what the action tells.
        shuffled: Whether an attacker trains on values that are dealt out to the clips anew.
        added: Whether the paper's table lacks this row. It is then printed apart.
    """

    method: Annotated[str, StringConstraints(pattern=NAME)]
    model: str | None = None
    streams: list[Kind] | None = None
    head: Literal["ce", "nce", "linear", "linear_u", "clip"] | None = None
    features: str | None = None
    title: str | None = None
    variant: str = ""
    view: ClipOrFrame | None = None
    with_action: bool = False
    shuffled: bool = False
    added: bool = False

    def expanded(self, config: Config) -> list[Self]:
        """Return the rows that this one stands for: itself, or one for each imported set."""
        if self.features != "imported":
            return [self]
        return [
            self.model_copy(update={"method": f"{name}_{self.method}", "features": name})
            for name, features in config.features.items()
            if features.files
        ]

    def with_model_named(self, changes: dict[str, Value]) -> dict[str, Value]:
        """Return dotted keys with this row's entry of `models` in place of a leading `model`."""
        entry = f"models.{self.model or self.method}"
        named = {}
        for key, value in changes.items():
            if key.startswith("model."):
                key = entry + key.removeprefix("model")
            named[key] = value
        return named
