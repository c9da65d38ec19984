"""What to extract: a recipe, and the streams that it stands for."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from pydantic import model_validator

from motion.core.errors import InputError
from motion.core.files import read_yaml
from motion.streams.base import Kind
from motion.streams.flow import Flow
from motion.streams.kinds import KINDS, Stream
from motion.streams.mhi import Mhi
from motion.video.framing import Framing

RecipeLike = str | Path | dict[str, Any]  # a preset's name, a YAML file, or its keys


class Recipe(Framing):
    """The settings of both motion streams. The defaults are the paper's; `None` leaves one out.

    Attributes:
        flow: The settings of the optical flow. With `null`, no flow is extracted.
        mhi: The settings of the motion history images (MHI), which show how recently each pixel
            changed. With `null`, none are extracted.
    """

    flow: Flow | None = Flow()
    mhi: Mhi | None = Mhi()

    @classmethod
    def of(cls, streams: Sequence[Stream]) -> Self:
        """Return the recipe that makes these streams, one of each kind."""
        values: dict[str, Any] = dict.fromkeys(cls.model_fields) | streams[0].resolved_framing()
        if values["scaling"] == streams[0].resolved_sensor.default_scaling:
            values["scaling"] = "auto"  # so that another sensor gets its own
        for stream in streams:
            values[stream.kind] = stream.model_dump(
                exclude={"kind", "version", *stream.resolved_framing()}
            )
        return cls.parse(values, "recipe")

    def streams(self) -> dict[Kind, Stream]:
        """Return the streams that it makes."""
        streams: dict[Kind, Any] = {}
        for kind, stream_class in KINDS.items():
            settings = getattr(self, kind, None)
            if settings:
                streams[kind] = stream_class.parse(
                    dict(settings) | self.resolved_framing(), "recipe"
                )
        return streams

    def of_sensor(self, sensor: str | None) -> Self:
        """Return this recipe for another sensor, if one is named."""
        return self.parse(dict(self) | {"sensor": sensor}, "recipe") if sensor else self

    def at_strength(self, strength: float | None) -> Self:
        """Return this recipe with another strength of protection, if one is named."""
        if strength is None:
            return self
        if not (self.flow and self.flow.protection):
            raise InputError("a strength needs a protected recipe, such as `--recipe private`")
        values = self.model_dump()
        values["flow"]["protection"]["strength"] = strength
        return self.parse(values, "recipe")

    @model_validator(mode="after")
    def _check_streams(self) -> Self:
        if not self.streams():
            raise ValueError("a recipe needs flow, mhi or both")
        if self.mhi and self.flow and self.flow.protection:
            raise ValueError("an MHI would show what protected flow hides. Set `mhi: null`")
        return self


# Unlike the paper, these keep people at the picture's edges, and bring all clips to one rate.
_ANY_FOOTAGE: dict[str, Any] = {"fit": "pad", "footage": {}}
_CROPPED_IN_OLD_STORES = ("default", "smooth", "fast")

RECIPES: dict[str, dict[str, Any]] = {
    "default": _ANY_FOOTAGE,
    "smooth": {**_ANY_FOOTAGE, "flow": {"farneback": "smooth"}},
    "fast": {**_ANY_FOOTAGE, "flow": {"farneback": "fast"}},
    "paper": {"flow": {"size": (128, 170)}, "mhi": {"size": (256, 340)}},
    # Both streams have one size, so that neither seems private only for being blurred.
    "study": {
        **_ANY_FOOTAGE,
        "flow": {"frames": 32, "size": 224, "limit": 8},
        "mhi": {"frames": 32, "size": 224},
    },
    "private": {
        **_ANY_FOOTAGE,
        "flow": {"frames": 32, "size": 24, "limit": 8, "protection": {}},
        "mhi": None,
    },
    "demo": {
        "flow": {"frames": 16, "size": (36, 48), "farneback": "fast"},
        "mhi": {"frames": 8, "size": (54, 72), "tau": 8},
    },
}


def load_recipe(recipe: RecipeLike) -> Recipe:
    """Return a preset, or the keys of a YAML file or a dict over the paper's defaults."""
    return Recipe.parse(recipe_keys(recipe), _origin(recipe))


def override_recipe(base: Recipe, changes: RecipeLike) -> Recipe:
    """Return `base` with the keys that a file or a dict names. A preset takes its place whole."""
    if is_preset(changes):
        return load_recipe(changes)
    return Recipe.parse(_merge(base.model_dump(), recipe_keys(changes)), _origin(changes))


def load_legacy_recipe(recipe: RecipeLike) -> Recipe:
    """Return what a name or a file stands for in a store that an earlier release made."""
    loaded = load_recipe(recipe)
    if not is_preset(recipe):
        return loaded
    fit = "crop" if recipe in _CROPPED_IN_OLD_STORES else loaded.fit
    return loaded.model_copy(update={"fit": fit, "footage": None})


def private_recipe_for(flow: Stream) -> Recipe:
    """Return the `private` recipe, as it is made from this raw flow."""
    values = Recipe.of([flow]).model_dump()
    values["flow"] |= {key: RECIPES["private"]["flow"][key] for key in ("frames", "size")}
    values["flow"]["protection"] = {"frames": flow.frames, "size": flow.size}
    return load_recipe(values)


def is_preset(recipe: RecipeLike) -> bool:
    """Tell whether this is the name of one of `RECIPES`."""
    return isinstance(recipe, str) and recipe in RECIPES


def recipe_keys(recipe: RecipeLike) -> dict[str, Any]:
    """Return the keys of a preset's name, a YAML file or a dict, as they are written."""
    if isinstance(recipe, dict):
        return recipe
    if is_preset(recipe):
        return RECIPES[str(recipe)]
    if not Path(recipe).is_file():
        raise InputError(f"recipe {recipe} is neither a file nor one of: {', '.join(RECIPES)}")
    values = read_yaml(Path(recipe))
    if values is None:
        raise InputError(f"recipe {recipe} is empty")
    if not isinstance(values, dict):
        raise InputError(f"recipe {recipe} must hold keys and their values")
    return values


def names_footage(recipe: RecipeLike) -> bool:
    """Tell whether a user's own keys say how clips are timed, which a store then cannot decide."""
    return not is_preset(recipe) and "footage" in recipe_keys(recipe)


def _merge(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    result = dict(base)
    for key, value in changes.items():
        both_nest = isinstance(value, dict) and isinstance(base.get(key), dict)
        result[key] = _merge(base[key], value) if both_nest else value
    return result


def _origin(recipe: RecipeLike) -> object:
    """Return what a message calls a recipe."""
    return "recipe" if isinstance(recipe, dict) else recipe
