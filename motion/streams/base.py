"""The interface of a stream. Each kind knows its shape, and how it is computed, scaled and drawn.

No stream imports torch: a method that takes tensors uses only their own methods.
"""

import math
from abc import abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from motion.core.files import digest
from motion.core.flaws import Flaw
from motion.core.settings import SQUARE, Recorded
from motion.streams.flow_methods.base import Backend
from motion.video.framing import Framing

if TYPE_CHECKING:
    from motion.streams.fields import Fields

MAX_CLIP_BYTES = 64 * 2**20
BLANK_SHARE = 1e-4  # a stream in which a smaller share of the values show motion has none

Side = Annotated[int, Field(ge=2, le=1024)]
Size = Annotated[tuple[Side, Side], SQUARE]  # height and width
Count = Annotated[int, Field(ge=1, le=4096)]
Kind = Literal["flow", "mhi", "rgb"]
Tensor = Any

# Takes uint8 frames [T, planes, H, W] and the frame number of each output. Returns the outputs, as
# a store holds them.
Computer = Callable[[np.ndarray, np.ndarray], np.ndarray]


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
        """Its folder in a store, which stands for all of its settings."""
        return f"{self.kind}-{digest(self)}"

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of one clip. A single channel has no axis."""
        if self.channels == 1:
            return (self.frames, *self.size)
        return (self.frames, self.channels, *self.size)

    @property
    def source(self) -> Self:
        """The stream that is computed from frames on the way to this one: mostly, itself."""
        return self

    @property
    def protected(self) -> bool:
        """Whether it is made from another stream, to show less of the person."""
        return self.source is not self

    @property
    def has_batches(self) -> bool:
        """Whether it has `compute_batch`."""
        return False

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

    @abstractmethod
    def computer(self, backend: Backend = "numba") -> Computer:
        """Return what computes this stream from frames. It can be sent to a worker process."""

    def compute_batch(self, frames: Tensor, times: np.ndarray, starts: np.ndarray) -> Tensor:
        """Compute many clips at once, on the device of their frames.

        Args:
            frames: The clips' grey frames, laid end to end: uint8 [T, H, W].
            times: The frame number of each output.
            starts: For each output, the number of its clip's first frame.
        """
        raise NotImplementedError(f"{self.title} has no torch back end")

    def from_source(self, stored: np.ndarray, secret: bytes = b"") -> tuple[np.ndarray, set[Flaw]]:
        """Return a clip as it is stored, from its `source` stream, and the flaws found on the way.

        Args:
            stored: The clip of the source stream.
            secret: Keys the random draws of protection. What goes into no store needs none.
        """
        return stored, set()

    def flaws(self, stored: np.ndarray) -> set[Flaw]:
        """Return what makes a stored clip useless."""
        return set()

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
    def _check_clip_size(self) -> Self:
        if max(math.prod(self.shape), math.prod(self.source.shape)) > MAX_CLIP_BYTES:
            raise ValueError(
                f"a clip's {self.kind} would pass the limit of {MAX_CLIP_BYTES >> 20} MB. "
                "Lower its frames or size."
            )
        return self
