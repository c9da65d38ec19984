"""The base of all settings: frozen, typed, and strict about unknown keys."""

from collections.abc import Collection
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
from pydantic_core import PydanticKnownError

from motion.core.errors import InputError, a_few

# Names become parts of paths.
NAME = r"^[A-Za-z0-9][A-Za-z0-9_-]*$"
Name = Annotated[str, StringConstraints(pattern=NAME, max_length=60)]


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _as_pair(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else (value, value)


Names = Annotated[list[str], BeforeValidator(_as_list)]  # one name, or several
SQUARE = BeforeValidator(_as_pair)  # for a height and a width, where one number means both


class UnknownKeyError(ValueError):
    """Some settings have a key that their class does not know."""

    def __init__(self, key: str, known: list[str]) -> None:
        super().__init__(f"unknown key {key!r}. {suggest(key, known)}")
        self.key = key


class Settings(BaseModel):
    """The base of config, recipes and the specs of jobs."""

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
        if not isinstance(values, dict):
            return values
        fields = cls.model_fields
        for key in values:
            if key in fields:
                continue
            if not any(str(key) == field.validation_alias for field in fields.values()):
                raise UnknownKeyError(str(key), list(fields))
        return values

    @classmethod
    def parse(cls, values: Any, where: object) -> Self:
        """Check a user's values. Raise `InputError`, which names `where` they are from."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise InputError(f"{where}: {explain(error)}") from None


class Recorded(Settings):
    """Settings that a store or a saved model keeps.

    `always_written` has the keys of the first format, and never grows. A later key is left out
    while it has its default, so adding it renames nothing. That default must therefore mean what
    was done before, for good.
    """

    always_written: ClassVar[tuple[str, ...]]

    def written(self) -> dict[str, Any]:
        """Return the settings that are written down."""
        fields = type(self).model_fields
        return {
            key: value
            for key, value in self
            if key in self.always_written or value != fields[key].default
        }

    @model_serializer(mode="wrap", when_used="json")
    def _without_later_defaults(self, dump: Any) -> Any:
        left_out = set(type(self).model_fields) - set(self.written())
        return {key: value for key, value in dump(self).items() if key not in left_out}


def refuse_newer(error: ValidationError, where: object) -> None:
    """Raise `InputError` if a store or a model has settings that only a later release writes."""
    unknown = []
    for problem in error.errors():
        context = problem.get("ctx", {})
        cause = context.get("error")
        if isinstance(cause, UnknownKeyError):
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


def describe_difference(found: Settings, wanted: Settings) -> str:
    """Say how two sets of settings of one kind differ."""
    found_values = dict(found)
    differences = [
        f"{key} is {found_values.get(key)}, not {value}"
        for key, value in wanted
        if found_values.get(key) != value
    ]
    return ", ".join(differences)


def suggest(name: str, known: list[str]) -> str:
    """Say what a mistyped name may have been."""
    close = get_close_matches(name, known, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(known)}."


def require(name: str, known: list[str], key: str, what: str) -> None:
    """Raise `InputError` unless a name is one of those `known`.

    Args:
        name: As the user wrote it.
        known: All that it may be.
        key: Where it was written, such as a config key.
        what: What it names, such as "benchmark".
    """
    if name not in known:
        raise InputError(f"{key}: there is no {what} {name!r}. {suggest(name, known)}")


def check_choice(name: str, choices: Collection[str]) -> str:
    """Validate a name as pydantic does a `Literal`, where the choices are found at run time."""
    if name not in choices:
        *others, last = map(repr, choices)
        raise PydanticKnownError("literal_error", {"expected": f"{', '.join(others)} or {last}"})
    return name


def explain(error: ValidationError) -> str:
    """Return pydantic's complaints as one line, each after its dotted key."""
    return "; ".join(map(_explain_problem, error.errors()))


def _explain_problem(problem: Any) -> str:
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] not in ("value_error", "missing"):
        message += f", not {problem['input']!r}"
    key = ".".join(str(part) for part in problem["loc"] if "[" not in str(part))
    return f"{key}: {message}" if key else message
