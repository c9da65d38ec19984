"""The stream of optical flow (Eq. 1)."""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

import numpy as np
from pydantic import AfterValidator, Field, model_validator

from motion.core.flaws import Flaw
from motion.core.settings import Settings, check_choice
from motion.streams.base import BLANK_SHARE, BaseStream, Computer, Count, Size, Tensor
from motion.streams.flow_methods.base import (
    FULL_SCALE,
    Backend,
    FlowMethod,
    flow_methods,
)
from motion.streams.flow_methods.farneback import Farneback

if TYPE_CHECKING:
    from motion.streams.fields import Fields

# Farnebäck finds no flow in a picture that is enlarged much more than this, and needs some pixels.
MAX_ZOOM = 3
MIN_SIDE = 32
OFTEN_CLIPPED = 0.1  # of the values that show motion

FlowMethodName = Annotated[str, AfterValidator(lambda name: check_choice(name, flow_methods()))]
Strength = Annotated[float, Field(ge=0, le=3)]


class Protection(Settings):
    """How flow is protected. The raw flow that it is made from is not stored.

    Attributes:
        strength: How strongly each clip is changed. A higher strength hides more about people, and
            costs more accuracy.
        frames: The number of fields of the raw flow that is protected. Raw flow is not stored.
        size: The height and width of that raw flow. One number means a square.
        version: The version of the algorithm, which a store records. You need not set it.
    """

    strength: Strength = 1.0
    frames: Count = 32
    size: Size = (224, 224)
    version: Literal[1] = 1


class Flow(Settings):
    """A recipe's settings of flow.

    Attributes:
        frames: The number of flow fields of each clip. They are evenly spaced over its length.
        size: The height and width of each field. One number means a square.
        method: How flow is computed. `farneback` is the papers' method. `dis` is OpenCV's dense
            inverse search (Kroeger et al. 2016) at its `medium` preset, and runs on the CPU.
        farneback: The settings of the method `farneback`. `smooth` has a larger window and more
            levels and iterations than `default`. `fast` has a smaller window and fewer iterations.
        limit: The largest flow that is stored, in pixels a frame. Faster motion is clipped to it.
            Flow is stored in steps of `limit`/127.
        protection: The settings of protection, which removes much of a person's build, place and
            pace from the flow. Protected flow is not anonymous. `{}` turns it on, and needs
            `mhi: null`.
    """

    frames: Count = 128
    size: Size = (112, 112)
    method: FlowMethodName = "farneback"
    farneback: Literal["default", "smooth", "fast"] = "default"
    limit: float = Field(default=20.0, ge=1e-3, le=1e4)
    protection: Protection | None = None

    @model_validator(mode="before")
    @classmethod
    def _drop_unused_preset(cls, values: Any) -> Any:
        """Another method may be laid over any recipe, and has one stream whatever its preset."""
        if isinstance(values, dict) and values.get("method", "farneback") != "farneback":
            return {key: value for key, value in values.items() if key != "farneback"}
        return values


class FlowStream(Flow, BaseStream):
    """Flow as int8 [T, 2, H, W], x then y, where 127 is `limit`."""

    title = "flow"
    channels = 2
    dtype = "int8"
    is_motion = True
    is_vector = True
    pairwise = True
    always_written = ("kind", "version", "fps", "fit", "frames", "size", "farneback", "limit")

    kind: Literal["flow"] = "flow"
    version: int = 1
    limit: float = Field(default=20.0, gt=0)  # a store may hold any

    @property
    def source(self) -> Self:
        if not self.protection:
            return self
        raw = {"frames": self.protection.frames, "size": self.protection.size, "protection": None}
        return self.model_copy(update=raw)

    @property
    def has_batches(self) -> bool:
        return flow_methods()[self.method].has_batches

    @property
    def reach(self) -> int:
        return 1

    @property
    def full_scale(self) -> int:
        return FULL_SCALE

    def written(self) -> dict[str, Any]:
        written = super().written()
        if self.method != "farneback":
            del written["farneback"]
        return written

    def frame_size(self, zoom: float) -> tuple[int, int]:
        share = min(max(MAX_ZOOM / zoom, MIN_SIDE / min(self.size)), 1)
        return round(self.size[0] * share), round(self.size[1] * share)

    def flow_method(self, backend: Backend) -> FlowMethod:
        """Return the method that `method` names, on a back end."""
        if self.method == Farneback.name:  # the only one whose settings a recipe has
            return Farneback(backend=backend, preset=self.farneback)
        return flow_methods()[self.method](backend=backend)

    def computer(self, backend: Backend = "numba") -> Computer:
        return partial(self._compute, self.flow_method(backend))

    def _compute(self, method: FlowMethod, frames: np.ndarray, times: np.ndarray) -> np.ndarray:
        """Return the flow into each of `times`. A repeated time's field is computed once."""
        distinct, slots = np.unique(times, return_inverse=True)
        pairs = np.stack([distinct - 1, distinct], axis=1)
        flow = method.quantised(frames[:, 0], pairs, self.limit, self.size)
        return flow if len(flow) == len(times) else flow[slots]

    def compute_batch(self, frames: Tensor, times: np.ndarray, starts: np.ndarray) -> Tensor:
        return self.flow_method("torch").quantised_batch(frames, times, self.limit)

    def from_source(self, stored: np.ndarray, secret: bytes = b"") -> tuple[np.ndarray, set[Flaw]]:
        if not self.protection:
            return stored, set()
        from motion.streams.protection import protect

        protected, flaws = protect(stored, self.protection.strength, self.shape, secret)
        return protected, flaws | self.source.flaws(stored)

    def flaws(self, stored: np.ndarray) -> set[Flaw]:
        sizes = np.abs(stored[..., ::4, :])
        n_moving = np.count_nonzero(sizes > 1)  # one step is the rounding of noise
        # Between equal frames, Farnebäck finds the same little flow at the far edges each time.
        is_frozen = len(sizes) > 1 and n_moving < 0.02 * sizes.size and (sizes == sizes[0]).all()
        if is_frozen or n_moving <= BLANK_SHARE * sizes.size:
            return {Flaw.ZERO_FLOW}
        n_clipped = 0 if self.protection else np.count_nonzero(sizes == self.full_scale)
        return {Flaw.CLIPPED_FLOW} if n_clipped > OFTEN_CLIPPED * n_moving else set()

    def values(self, stored: np.ndarray) -> np.ndarray:
        return stored * np.float32(self._step)

    @property
    def _step(self) -> float:
        """The pixels that one stored step stands for, as far as float32 can hold them."""
        return min(self.limit, 1e38) / self.full_scale

    def mirror(self, clips: Tensor) -> Tensor:
        mirrored = clips.flip(-1)
        mirrored[:, 0].neg_()
        return mirrored

    def turn(self, clips: Tensor, matrices: Tensor) -> Tensor:
        return (matrices @ clips.flatten(2)).view(clips.shape)

    def draw(self, stored: np.ndarray) -> np.ndarray:
        from motion.streams.pictures import flow_colours

        return flow_colours(stored, self._step)

    def fields(self, stored: np.ndarray) -> "Fields":
        from motion.streams.fields import flow_fields

        return flow_fields(stored, self.limit / self.full_scale, camera_is_still=self.protected)
