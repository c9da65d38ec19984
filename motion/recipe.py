"""What to extract: a recipe, and the streams that it stands for."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from motion.errors import InputError
from motion.files import digest, read_yaml
from motion.settings import Settings

MOST_CLIP_BYTES = 64 * 2**20

Side = Annotated[int, Field(ge=2, le=1024)]
# Height and width. One number means a square.
Size = Annotated[
    tuple[Side, Side], BeforeValidator(lambda v: v if isinstance(v, list | tuple) else (v, v))
]
Count = Annotated[int, Field(ge=1, le=4096)]
Kind = Literal["flow", "mhi", "rgb"]
Backend = Literal["auto", "numba", "torch", "opencv"]


class Framing(Settings):
    """How a video's frames are timed, and fitted to a stream's size."""

    fps: Annotated[float, Field(gt=0, le=1000)] | None = None
    fit: Literal["crop", "pad"] = "crop"


class Flow(Settings):
    """Eq. 1. Flow is clipped to ±`limit` pixels."""

    frames: Count = 128
    size: Size = (112, 112)
    farneback: Literal["default", "smooth", "fast"] = "default"
    limit: float = Field(default=20.0, gt=0)


class Mhi(Settings):
    """Eq. 2-3."""

    frames: Count = 32
    size: Size = (224, 224)
    delta: int = Field(default=15, ge=0, le=254)
    tau: int = Field(default=25, ge=1, le=255)


class Rgb(Settings):
    """Evenly spaced frames, for the RGB baselines."""

    frames: Count = 16
    size: Size = (224, 224)


class _Stream(Framing):
    """One array of a store. Raise a kind's `version` whenever its output changes."""

    kind: Kind
    version: int
    frames: int
    size: Size

    @property
    def name(self) -> str:
        return f"{self.kind}-{digest(self)}"

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of one clip."""
        return (self.frames, *{"flow": [2], "mhi": [], "rgb": [3]}[self.kind], *self.size)

    @property
    def dtype(self) -> str:
        return "int8" if self.kind == "flow" else "uint8"

    @model_validator(mode="after")
    def _fits_in_memory(self) -> Self:
        channels = self.shape[1] if len(self.shape) == 4 else 1
        if self.frames * channels * self.size[0] * self.size[1] > MOST_CLIP_BYTES:
            raise ValueError(
                f"a clip's {self.kind} would pass the limit of {MOST_CLIP_BYTES >> 20} MB. "
                "Lower its frames or size."
            )
        return self


class FlowStream(Flow, _Stream):
    kind: Literal["flow"] = "flow"
    version: int = 1


class MhiStream(Mhi, _Stream):
    kind: Literal["mhi"] = "mhi"
    version: int = 1


class RgbStream(Rgb, _Stream):
    kind: Literal["rgb"] = "rgb"
    version: int = 1


Stream = Annotated[FlowStream | MhiStream | RgbStream, Field(discriminator="kind")]


class Recipe(Framing):
    """The settings of both motion streams. The defaults are the paper's; `None` leaves one out."""

    flow: Flow | None = Flow()
    mhi: Mhi | None = Mhi()

    def streams(self) -> dict[Kind, Stream]:
        framing = {"fps": self.fps, "fit": self.fit}
        streams: dict[Kind, Stream] = {}
        if self.flow:
            streams["flow"] = FlowStream.parse(dict(self.flow) | framing, "recipe")
        if self.mhi:
            streams["mhi"] = MhiStream.parse(dict(self.mhi) | framing, "recipe")
        return streams

    @model_validator(mode="after")
    def _has_a_stream(self) -> Self:
        if not self.streams():
            raise ValueError("a recipe needs flow, mhi or both")
        return self


RECIPES: dict[str, dict[str, Any]] = {
    "default": {},
    "smooth": {"flow": {"farneback": "smooth"}},
    "fast": {"flow": {"farneback": "fast"}},
    "paper": {"flow": {"size": (128, 170)}, "mhi": {"size": (256, 340)}},
    "demo": {
        "flow": {"frames": 16, "size": (36, 48), "farneback": "fast"},
        "mhi": {"frames": 8, "size": (54, 72), "tau": 8},
    },
}


def load_recipe(recipe: str | Path | dict[str, Any]) -> Recipe:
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


def difference(found: Settings, wanted: Settings) -> str:
    """Say how two sets of settings of one kind differ."""
    theirs, ours = dict(found), dict(wanted)
    changed = [key for key in ours if theirs.get(key) != ours[key]]
    return ", ".join(f"{key} is {theirs.get(key)}, not {ours[key]}" for key in changed)
