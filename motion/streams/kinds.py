"""The kinds of stream. Each class knows its own shape, and how it is computed, scaled and drawn.

Nothing here imports torch: a method that takes tensors uses only their own methods.
"""

import math
from abc import abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from motion.core.files import digest
from motion.core.flaws import Flaw
from motion.core.settings import Recorded, Settings
from motion.video.framing import SQUARE, Framing, Sensor

if TYPE_CHECKING:
    from motion.descriptors.fields import Fields

MOST_CLIP_BYTES = 64 * 2**20
# Farnebäck finds no flow in a picture that is enlarged much more than this, and needs some pixels.
MOST_ZOOM, LEAST_FLOW_SIDE = 3, 32
BLANK = 1e-4  # a stream in which a smaller share of the values show motion has none
OFTEN = 0.1  # of the values that show motion

Side = Annotated[int, Field(ge=2, le=1024)]
Size = Annotated[tuple[Side, Side], SQUARE]  # height and width
Count = Annotated[int, Field(ge=1, le=4096)]
Strength = Annotated[float, Field(ge=0, le=3)]
Kind = Literal["flow", "mhi", "rgb"]
Tensor = Any


class Protection(Settings):
    """`frames` and `size` are those of the flow that is protected, and never stored."""

    strength: Strength = 1.0
    frames: Count = 32
    size: Size = (224, 224)
    version: Literal[1] = 1


class Flow(Settings):
    """Eq. 1. Flow is clipped to ±`limit` pixels."""

    frames: Count = 128
    size: Size = (112, 112)
    farneback: Literal["default", "smooth", "fast"] = "default"
    limit: float = Field(default=20.0, ge=1e-3, le=1e4)
    protection: Protection | None = None


class Mhi(Settings):
    """Eq. 2-3."""

    frames: Count = 32
    size: Size = (224, 224)
    delta: int = Field(default=15, ge=0, le=254)
    tau: int = Field(default=25, ge=1, le=255)


class Rgb(Settings):
    """Evenly spaced frames, for the RGB baselines. Those of other sensors are grey."""

    frames: Count = 16
    size: Size = (224, 224)


class BaseStream(Framing, Recorded):
    """One array of a store. Raise a kind's `version` whenever its output changes."""

    title: ClassVar[str]
    channels: ClassVar[int]
    dtype: ClassVar[str]
    is_motion: ClassVar[bool]  # if not, it shows people, and stays out of stores that are shared
    is_vector: ClassVar[bool] = False  # its channels are x and y, centred on zero
    pairwise: ClassVar[bool] = False  # an output comes from two frames, so windows can share it
    planes: ClassVar[int] = 1  # of the frames that it is computed from: grey, or 3 for colour

    kind: Kind
    version: int
    frames: int
    size: Size

    @property
    def name(self) -> str:
        return f"{self.kind}-{digest(self)}"

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of one clip. A single channel has no axis."""
        return (self.frames, *([self.channels] if self.channels > 1 else []), *self.size)

    @property
    def source(self) -> Self:
        """The stream that is computed from frames on the way to this one: mostly, itself."""
        return self

    @property
    def protected(self) -> bool:
        return self.source is not self

    @property
    @abstractmethod
    def reach(self) -> int:
        """How many earlier frames each output depends on."""

    @property
    @abstractmethod
    def full_scale(self) -> int:
        """The stored value that a model sees as 1."""

    def frame_size(self, zoom: float) -> tuple[int, int]:
        """Return the size to compute at, for a sensor's frames that `size` enlarges by `zoom`."""
        return self.size

    def flaws(self, stored: np.ndarray) -> set[Flaw]:
        """Return what makes a stored clip useless."""
        return set()

    @abstractmethod
    def compute(self, frames: np.ndarray, times: np.ndarray, backend: str = "numba") -> np.ndarray:
        """Return a clip as it is stored, from `frames` [T, planes, H, W], at these `times`."""

    def from_source(self, stored: np.ndarray, flaws: set[Flaw], secret: bytes = b"") -> np.ndarray:
        """Return a clip as it is stored, from its `source` stream, and add to its `flaws`.

        `secret` keys the random draws of protection. What goes into no store needs none.
        """
        return stored

    def compute_batch(self, frames: Tensor, times: np.ndarray, starts: np.ndarray) -> Tensor:
        """Do as `compute` does on a device, for grey clips [T, H, W] laid end to end.

        `starts` is each time's.
        """
        raise NotImplementedError(f"{self.title} has no torch back end")

    def values(self, stored: np.ndarray) -> np.ndarray:
        """Return a stored clip as float32, in the stream's own unit."""
        return stored / np.float32(self.full_scale)

    def mirror(self, clips: Tensor) -> Tensor:
        """Return what the mirrored videos would give. `clips` is [B, C, T, H, W]."""
        return clips.flip(-1)

    def turn(self, clips: Tensor, matrices: Tensor) -> Tensor:
        """Correct the values of `clips`, whose pixels were moved by `matrices` [B, 2, 2]."""
        return clips

    @abstractmethod
    def draw(self, stored: np.ndarray) -> np.ndarray:
        """Return a stored clip as RGB pictures, uint8 [T, H, W, 3]."""

    @abstractmethod
    def fields(self, stored: np.ndarray) -> "Fields":
        """Return the vector fields that a stored clip's descriptors are histograms of."""

    @model_validator(mode="after")
    def _fits_in_memory(self) -> Self:
        if max(math.prod(self.shape), math.prod(self.source.shape)) > MOST_CLIP_BYTES:
            raise ValueError(
                f"a clip's {self.kind} would pass the limit of {MOST_CLIP_BYTES >> 20} MB. "
                "Lower its frames or size."
            )
        return self


class FlowStream(Flow, BaseStream):
    title, channels, dtype, is_motion, is_vector = "flow", 2, "int8", True, True
    pairwise = True
    format_1 = "kind version fps fit frames size farneback limit"

    kind: Literal["flow"] = "flow"
    version: int = 1
    limit: float = Field(default=20.0, gt=0)  # a store may hold any

    @property
    def source(self) -> Self:
        if not self.protection:
            return self
        raw = {"frames": self.protection.frames, "size": self.protection.size, "protection": None}
        return self.model_copy(update=raw)

    def from_source(self, stored: np.ndarray, flaws: set[Flaw], secret: bytes = b"") -> np.ndarray:
        if not self.protection:
            return stored
        from motion.streams.protection import protect

        flaws |= self.source.flaws(stored)
        return protect(stored, self.protection.strength, self.shape, flaws, secret)

    @property
    def reach(self) -> int:
        return 1

    @property
    def full_scale(self) -> int:
        return 127

    def compute(self, frames: np.ndarray, times: np.ndarray, backend: str = "numba") -> np.ndarray:
        from motion.streams.flow import quantised_flow

        return quantised_flow(frames[:, 0], times, self.farneback, self.limit, backend, self.size)

    def frame_size(self, zoom: float) -> tuple[int, int]:
        share = min(max(MOST_ZOOM / zoom, LEAST_FLOW_SIDE / min(self.size)), 1)
        return round(self.size[0] * share), round(self.size[1] * share)

    def flaws(self, stored: np.ndarray) -> set[Flaw]:
        sizes = np.abs(stored[..., ::4, :])
        # One step is the rounding of noise.
        moving = np.count_nonzero(sizes > 1)
        # Between equal frames, Farnebäck finds the same little flow at the far edges each time.
        frozen = len(sizes) > 1 and moving < 0.02 * sizes.size and (sizes == sizes[0]).all()
        if frozen or moving <= BLANK * sizes.size:
            return {Flaw.ZERO_FLOW}
        clipped = 0 if self.protection else np.count_nonzero(sizes == self.full_scale)
        return {Flaw.CLIPPED_FLOW} if clipped > OFTEN * moving else set()

    def compute_batch(self, frames: Tensor, times: np.ndarray, starts: np.ndarray) -> Tensor:
        from motion.kernels.tensors import quantised_flow

        return quantised_flow(frames, times, self.farneback, self.limit)

    def values(self, stored: np.ndarray) -> np.ndarray:
        return stored * np.float32(min(self.limit, 1e38) / self.full_scale)

    def mirror(self, clips: Tensor) -> Tensor:
        mirrored = clips.flip(-1)
        mirrored[:, 0].neg_()
        return mirrored

    def turn(self, clips: Tensor, matrices: Tensor) -> Tensor:
        return (matrices @ clips.flatten(2)).view(clips.shape)

    def draw(self, stored: np.ndarray) -> np.ndarray:
        from motion.streams.pictures import flow_colours

        return flow_colours(self.values(stored))

    def fields(self, stored: np.ndarray) -> "Fields":
        from motion.descriptors.fields import of_flow

        return of_flow(stored, self.limit / self.full_scale, still=self.protected)


class MhiStream(Mhi, BaseStream):
    title, channels, dtype, is_motion = "MHI", 1, "uint8", True
    format_1 = "kind version fps fit frames size delta tau"

    kind: Literal["mhi"] = "mhi"
    version: int = 1

    @property
    def reach(self) -> int:
        return self.tau

    @property
    def full_scale(self) -> int:
        return self.tau

    def compute(self, frames: np.ndarray, times: np.ndarray, backend: str = "numba") -> np.ndarray:
        from motion.kernels.pixels import motion_history

        out, flat = np.zeros(self.shape, np.uint8), frames.reshape(len(frames), -1)
        motion_history(flat, times, self.delta, self.tau, out.reshape(len(out), -1))
        return out

    def compute_batch(self, frames: Tensor, times: np.ndarray, starts: np.ndarray) -> Tensor:
        from motion.kernels.tensors import motion_history

        return motion_history(frames, times, starts, self.delta, self.tau)

    def flaws(self, stored: np.ndarray) -> set[Flaw]:
        return {Flaw.BLANK_MHI} if np.count_nonzero(stored) <= BLANK * stored.size else set()

    def draw(self, stored: np.ndarray) -> np.ndarray:
        """The more recent, the darker."""
        return ((1 - self.values(stored)) * 255).astype(np.uint8)[..., None].repeat(3, axis=-1)

    def fields(self, stored: np.ndarray) -> "Fields":
        from motion.descriptors.fields import of_history

        return of_history(stored, self.tau)


class RgbStream(Rgb, BaseStream):
    title, channels, dtype, is_motion, planes = "RGB", 3, "uint8", False, 3
    format_1 = "kind version fps fit frames size"

    kind: Literal["rgb"] = "rgb"
    version: int = 1

    @property
    def reach(self) -> int:
        return 0

    @property
    def full_scale(self) -> int:
        return 255

    def compute(self, frames: np.ndarray, times: np.ndarray, backend: str = "numba") -> np.ndarray:
        return frames[times]

    def draw(self, stored: np.ndarray) -> np.ndarray:
        return stored.transpose(0, 2, 3, 1)

    def fields(self, stored: np.ndarray) -> "Fields":
        from motion.descriptors.fields import of_colour

        return of_colour(stored)


Stream = Annotated[FlowStream | MhiStream | RgbStream, Field(discriminator="kind")]
KINDS: dict[Kind, type[BaseStream]] = {"flow": FlowStream, "mhi": MhiStream, "rgb": RgbStream}
# What a learner may read, by the end of its method's id.
STREAM_SETS: dict[str, list[Kind]] = {
    "rgb": ["rgb"],
    "flow": ["flow"],
    "mhi": ["mhi"],
    "flow_mhi": ["flow", "mhi"],
}


def strength_of(stream: Stream | None) -> float | None:
    """Return the strength of a stream's protection, if it has any."""
    protection = stream.protection if isinstance(stream, FlowStream) else None
    return protection.strength if protection else None


def streams_title(kinds: Iterable[Kind], sensor: Sensor = "camera") -> str:
    frames = KINDS["rgb"].title if sensor == "camera" else "raw frames"
    return " + ".join(KINDS[kind].title if KINDS[kind].is_motion else frames for kind in kinds)
