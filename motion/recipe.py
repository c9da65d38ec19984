"""What to extract: a recipe, and the streams that it stands for."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import model_validator

from motion.errors import InputError
from motion.files import read_yaml
from motion.framing import Framing
from motion.streams import KINDS, Flow, Kind, Mhi, Stream

Backend = Literal["auto", "numba", "torch", "opencv"]
RecipeLike = str | Path | dict[str, Any]


class Recipe(Framing):
    """The settings of both motion streams. The defaults are the paper's; `None` leaves one out."""

    flow: Flow | None = Flow()
    mhi: Mhi | None = Mhi()

    def streams(self) -> dict[Kind, Stream]:
        return {
            kind: stream.parse(dict(settings) | self.framing(), "recipe")  # type: ignore[misc]
            for kind, stream in KINDS.items()
            if (settings := getattr(self, kind, None))
        }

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

    @classmethod
    def of(cls, streams: Sequence[Stream]) -> Self:
        """Return the recipe that makes these streams, one of each kind."""
        values: dict[str, Any] = dict.fromkeys(cls.model_fields) | streams[0].framing()
        for stream in streams:
            values[stream.kind] = stream.model_dump(exclude={"kind", "version", *stream.framing()})
        return cls.parse(values, "recipe")

    @model_validator(mode="after")
    def _has_a_stream(self) -> Self:
        if not self.streams():
            raise ValueError("a recipe needs flow, mhi or both")
        if self.mhi and self.flow and self.flow.protection:
            raise ValueError("an MHI would show what protected flow hides. Set `mhi: null`")
        return self


RECIPES: dict[str, dict[str, Any]] = {
    "default": {},
    "smooth": {"flow": {"farneback": "smooth"}},
    "fast": {"flow": {"farneback": "fast"}},
    "paper": {"flow": {"size": (128, 170)}, "mhi": {"size": (256, 340)}},
    # Padding keeps people at the edges, and both streams have one size, so that neither seems
    # private only for being blurred.
    "study": {
        "fit": "pad",
        "flow": {"frames": 32, "size": 224, "limit": 8},
        "mhi": {"frames": 32, "size": 224},
    },
    "private": {
        "fit": "pad",
        "flow": {"frames": 32, "size": 24, "limit": 8, "protection": {}},
        "mhi": None,
    },
    "demo": {
        "flow": {"frames": 16, "size": (36, 48), "farneback": "fast"},
        "mhi": {"frames": 8, "size": (54, 72), "tau": 8},
    },
}


def protecting(flow: Stream) -> Recipe:
    """Return the `private` recipe, as it is made from this flow."""
    values = Recipe.of([flow]).model_dump()
    values["flow"] |= {key: RECIPES["private"]["flow"][key] for key in ("frames", "size")}
    values["flow"]["protection"] = {"frames": flow.frames, "size": flow.size}
    return load_recipe(values)


def load_recipe(recipe: RecipeLike) -> Recipe:
    """Return a recipe from a preset's name, a YAML file, or the same keys as a dict."""
    if isinstance(recipe, dict):
        return Recipe.parse(recipe, "recipe")
    if recipe in RECIPES:
        return Recipe.parse(RECIPES[str(recipe)], recipe)
    if not Path(recipe).is_file():
        raise InputError(f"recipe {recipe} is neither a file nor one of: {', '.join(RECIPES)}")
    if (values := read_yaml(Path(recipe))) is None:
        raise InputError(f"recipe {recipe} is empty")
    return Recipe.parse(values, recipe)
