"""The base of all settings: frozen, typed, and strict about unknown keys."""

from difflib import get_close_matches
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from motion.errors import InputError


class Settings(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _name_unknown_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(
                    f"unknown key {key!r}. {suggest(str(key), list(cls.model_fields))}"
                )
        return values

    @classmethod
    def parse(cls, values: Any, where: object) -> Self:
        """Check a user's values. `where` names their file in the message."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise InputError(f"{where}: {'; '.join(map(_explain, error.errors()))}") from None


def suggest(name: str, known: list[str]) -> str:
    """Say what a mistyped name may have been."""
    close = get_close_matches(name, known, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(known)}."


def _explain(problem: Any) -> str:
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] not in ("value_error", "missing"):
        message += f", not {problem['input']!r}"
    key = ".".join(str(part) for part in problem["loc"] if "[" not in str(part))
    return f"{key}: {message}" if key else message
