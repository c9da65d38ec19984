"""The base of all settings: frozen, typed, and strict about unknown keys."""

from difflib import get_close_matches
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    StringConstraints,
    ValidationError,
    model_serializer,
    model_validator,
)

from motion.core.errors import InputError, a_few

# Names become parts of paths.
NAME = r"^[A-Za-z0-9][A-Za-z0-9_-]*$"
Name = Annotated[str, StringConstraints(pattern=NAME, max_length=60)]
# One name, or several.
Names = Annotated[list[str], BeforeValidator(lambda v: v if isinstance(v, list | tuple) else [v])]


class UnknownKeyError(ValueError):
    def __init__(self, key: str, known: list[str]) -> None:
        super().__init__(f"unknown key {key!r}. {suggest(key, known)}")
        self.key = key


class Settings(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        defer_build=True,
        validate_by_name=True,
        serialize_by_alias=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _name_unknown_keys(cls, values: Any) -> Any:
        fields = cls.model_fields
        for key in values if isinstance(values, dict) else ():
            if key not in fields and all(str(key) != f.validation_alias for f in fields.values()):
                raise UnknownKeyError(str(key), list(fields))
        return values

    @classmethod
    def parse(cls, values: Any, where: object) -> Self:
        """Check a user's values. `where` names their file in the message."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise InputError(f"{where}: {explain(error)}") from None


class Recorded(Settings):
    """Settings that a store or a saved model keeps.

    The keys in `format_1` are always written. A later one is left out while it has its default, so
    adding it renames nothing. That default must therefore mean what was done before, for good.
    """

    format_1: ClassVar[str]

    def written(self) -> dict[str, Any]:
        always, fields = self.format_1.split(), type(self).model_fields
        return {key: x for key, x in self if key in always or x != fields[key].default}

    @model_serializer(mode="wrap", when_used="json")
    def _without_later_defaults(self, dump: Any) -> Any:
        left_out = set(type(self).model_fields) - set(self.written())
        return {key: value for key, value in dump(self).items() if key not in left_out}


def refuse_newer(error: ValidationError, where: object) -> None:
    """Name the settings of a store or a model that only a later release can have written."""
    unknown = []
    for problem in error.errors():
        context = problem.get("ctx", {})
        if isinstance(cause := context.get("error"), UnknownKeyError):
            unknown.append(cause.key)
        elif problem["type"] == "union_tag_invalid":
            unknown.append(f"kind: {context['tag']}")
        elif problem["type"] == "literal_error":
            unknown.append(f"{problem['loc'][-1]}: {problem['input']}")
    if unknown:
        raise InputError(
            f"{where} has a setting that this motionlab does not know: "
            f"{a_few(map(repr, dict.fromkeys(unknown)))}. Upgrade motionlab."
        ) from None


def difference(found: Settings, wanted: Settings) -> str:
    """Say how two sets of settings of one kind differ."""
    theirs, ours = dict(found), dict(wanted)
    changed = [key for key in ours if theirs.get(key) != ours[key]]
    return ", ".join(f"{key} is {theirs.get(key)}, not {ours[key]}" for key in changed)


def suggest(name: str, known: list[str]) -> str:
    """Say what a mistyped name may have been."""
    close = get_close_matches(name, known, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(known)}."


def require(name: str, known: list[str], key: str, what: str) -> None:
    if name not in known:
        raise InputError(f"{key}: there is no {what} {name!r}. {suggest(name, known)}")


def explain(error: ValidationError) -> str:
    return "; ".join(map(_explain, error.errors()))


def _explain(problem: Any) -> str:
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] not in ("value_error", "missing"):
        message += f", not {problem['input']!r}"
    key = ".".join(str(part) for part in problem["loc"] if "[" not in str(part))
    return f"{key}: {message}" if key else message
