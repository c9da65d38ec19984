"""Farnebäck flow and motion history in PyTorch, batched, on any device.

Separable filters are matrix products. Those suit a GPU, and are held to full float32, whatever
precision the process has chosen. This module needs only torch and NumPy.

A GPU spends its time here on moving planes through memory, so steps write in place, and constants
are folded into the matrices. Each pixel's 2x2 system Ad = b lies in five planes, as Axx, bx, Axy,
by, Ayy. Then A is `[0::2]`, b is `[1::2]`, and the two equations are `[:3]` and `[2:]`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import grid_sample

from motion.core.errors import InputError
from motion.kernels import filters
from motion.kernels.filters import DETERMINANT_FLOOR, Farneback

# The most float32 planes that one pair has alive at once, with room to spare.
PLANES_PER_PAIR = 64
CPU_BATCH_BYTES = 64 * 2**20
MAX_PAIRS = 2**16 - 1  # cuDNN's `grid_sample` refuses a larger batch
DOCTOR = "run `motion doctor --submit`."
# In pixels. Where nothing moves, OpenCV's flow is zero, and so keeps a pixel of the edge in the
# frame. `grid_sample` rounds, which must not take it out.
ROUNDING = 1e-5
# For each plane of a system: which filter of `_Axis.moments` goes down, and which across.
PLAIN, LINEAR, SQUARE = range(3)
TERMS = [(PLAIN, SQUARE), (PLAIN, LINEAR), (LINEAR, LINEAR), (LINEAR, PLAIN), (SQUARE, PLAIN)]


class _Axis(NamedTuple):
    """One level's filters along one axis, each a matrix [outputs, inputs]."""

    moments: Tensor  # [3, n, full size]: blur, shrink, then fit a constant, x or x²
    enlarge: Tensor  # from the level below, and into this level's pixels
    window: Tensor  # plays down the border, then averages


class _TensorLevel(NamedTuple):
    down: _Axis
    across: _Axis
    terms_down: Tensor  # [5, n, full size]: for each of `TERMS`, with its gain
    border: Tensor | None  # [H, W]: what the windows cannot hold of it, on sides under ten pixels
    grid: Tensor  # [2, H, W]: each pixel's own x and y, from -1 to 1
    pixel: Tensor  # [2, 1, 1]: a pixel's size on that grid
    min_flow: Tensor  # [2, H, W]: the flow from which a pixel stays in the frame
    max_flow: Tensor  # and that at which it leaves


def best_device() -> torch.device:
    """Return the current GPU, or else the CPU."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def require_gpus(count: int, number: int = 0) -> None:
    """Make GPU `number` the current one. Raise `InputError` unless `count` are there, and it works.

    torch counts GPUs that it cannot run on, if the driver or the GPU is too old for it.
    """
    found = torch.cuda.device_count()
    if found < count:
        raise InputError(
            f"this job was to use {count} GPU(s), but torch finds {found or 'none'}. "
            f"Correct `compute.gpus`, or {DOCTOR}"
        )
    try:
        torch.cuda.set_device(number)
        torch.ones(1, device=f"cuda:{number}").add(1).item()
    except RuntimeError as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise InputError(f"torch cannot use this GPU: {cause}. To see why, {DOCTOR}") from None


def pairs_per_batch(height: int, width: int, device: torch.device) -> int:
    """Return how many pairs fit in half of the device's free memory, and in a kernel's call."""
    room = CPU_BATCH_BYTES
    if device.type == "cuda":
        cached = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
        room = (torch.cuda.mem_get_info(device)[0] + cached) // 2
    fitting = max(room // (PLANES_PER_PAIR * 4 * height * width), 1)
    # Past a few thousand pairs a GPU is full, and `grid_sample` nears its 32-bit indices.
    indexable = 2**27 // (height * width) + 1
    return min(fitting, indexable, MAX_PAIRS)


# Extraction has the device to itself, so it need not ask the driver before each batch.
_steady_pairs_per_batch = cache(pairs_per_batch)


@contextmanager
def _full_float32() -> Iterator[None]:
    """Keep matrix products from rounding to TF32 or to 16 bits, and then restore the settings.

    A caller may have chosen either, and `TORCH_ALLOW_TF32_CUBLAS_OVERRIDE` chooses TF32 for all.
    """
    libraries: list[Any] = [torch.backends.cuda, torch.backends.mkldnn]
    chosen = [(library.matmul, library.matmul.fp32_precision) for library in libraries]
    reduced = [(matmul, precision) for matmul, precision in chosen if precision in ("tf32", "bf16")]
    for matmul, _ in reduced:
        matmul.fp32_precision = "ieee"
    try:
        with torch.autocast(best_device().type, enabled=False):
            yield
    finally:
        for matmul, precision in reduced:
            matmul.fp32_precision = precision


@torch.no_grad()
@_full_float32()
def flow(before: Tensor, after: Tensor, settings: Farneback) -> Tensor:
    """Return float32 [N, 2, H, W], x then y, from uint8 frames [N, H, W]."""
    count, height, width = before.shape
    # Centring leaves the fitted terms as they are, and halves their rounding error.
    frames = torch.cat([before, after]) - 128.0
    field = frames.new_zeros(count, 2, 1, 1)
    for level in _levels(height, width, settings, before.device):
        first, second = _expand(frames, level).split(count)
        field = _filter(field, level.down.enlarge, level.across.enlarge)
        for _ in range(settings.iterations):
            equations = _equations(first, second, field, level)
            field = _solve(_filter(equations, level.down.window, level.across.window))
    return field


def flow_of_arrays(before: np.ndarray, after: np.ndarray, settings: Farneback) -> np.ndarray:
    """Run `flow` over NumPy frames, on the best device, in batches that fit."""
    device = best_device()
    fields = np.empty((len(before), 2, *before.shape[1:]), np.float32)
    size = pairs_per_batch(before.shape[1], before.shape[2], device)
    for start in range(0, len(before), size):
        batch = slice(start, start + size)
        first = torch.tensor(before[batch], device=device)
        second = torch.tensor(after[batch], device=device)
        fields[batch] = flow(first, second, settings).cpu().numpy()
    return fields


def quantise(field: Tensor, limit: float) -> Tensor:
    """Return flow in pixels as int8, where 127 is `limit`."""
    return (field * (127 / limit)).clamp_(-127, 127).round_().to(torch.int8)


def quantised_flow(frames: Tensor, times: np.ndarray, preset: str, limit: float) -> Tensor:
    """Return int8 flow into each of `times`. A repeated time's field is computed once."""
    distinct, slots = np.unique(times, return_inverse=True)
    places = _to_device(np.concatenate([distinct - 1, distinct, slots]), frames.device)
    befores, afters, picks = places.split([len(distinct), len(distinct), len(slots)])
    size = _steady_pairs_per_batch(frames.shape[1], frames.shape[2], frames.device)
    fields = [
        quantise(flow(frames[before], frames[after], filters.PRESETS[preset]), limit)
        for before, after in zip(befores.split(size), afters.split(size), strict=True)
    ]
    joined = torch.cat(fields) if len(fields) > 1 else fields[0]
    return joined if np.array_equal(distinct, times) else joined[picks]


def motion_history(
    frames: Tensor, times: np.ndarray, starts: np.ndarray, delta: int, tau: int
) -> Tensor:
    """Return uint8 [N, H, W]: the motion history (Eq. 2-3) at each of `times`, which ascend.

    `frames` [T, H, W] holds many clips end to end, and `starts` [N] says where each time's begins.
    A pixel's history is tau, less the age of its last change. Each output looks back only as far
    as the one before it, and takes the rest from earlier outputs, faded.
    """
    moved = torch.empty_like(frames, dtype=torch.bool)
    change = torch.maximum(frames[1:], frames[:-1]).sub_(torch.minimum(frames[1:], frames[:-1]))
    torch.gt(change, delta, out=moved[1:])
    moved[0].zero_()  # stands for all that lies before a clip
    previous_outputs = np.maximum(np.r_[0, times[:-1]], starts)
    reach = min(int((times - previous_outputs).max()), tau)
    earlier = times - np.arange(reach)[:, None]
    rows = _to_device(earlier * (earlier > starts), frames.device)
    history = frames.new_zeros(len(times), *frames.shape[1:])
    for age in reversed(range(reach)):
        history.masked_fill_(moved[rows[age]], tau - age)
    step = 1
    while reach < tau and step < len(times):
        ages = np.where(starts[step:] == starts[:-step], times[step:] - times[:-step], tau)
        if ages.min() >= tau:
            break
        fade = _to_device(ages.clip(max=tau).astype(np.uint8), frames.device)[:, None, None]
        history[step:].clamp_(min=history[:-step].maximum(fade).sub_(fade))
        step *= 2
    return history


def _to_device(values: np.ndarray, device: torch.device) -> Tensor:
    """A copy from memory that is not pinned would wait for all that the device has yet to do."""
    host = torch.from_numpy(values)
    return (host.pin_memory() if device.type == "cuda" else host).to(device, non_blocking=True)


def _filter(planes: Tensor, down: Tensor, across: Tensor) -> Tensor:
    return down @ (planes @ across.T)


def _expand(frames: Tensor, level: _TensorLevel) -> Tensor:
    """Return [N, 5, H, W]: each pixel's terms in x², x, xy, y and y². The middle three are half."""
    rows = [frames @ matrix.T for matrix in level.across.moments]
    terms = frames.new_empty(len(frames), len(TERMS), *level.grid.shape[1:])
    for out, down, (_, across) in zip(terms.unbind(1), level.terms_down, TERMS, strict=True):
        torch.bmm(down.expand(len(frames), -1, -1), rows[across], out=out)
    return terms


def _equations(first: Tensor, second: Tensor, field: Tensor, level: _TensorLevel) -> Tensor:
    """Return [N, 5, H, W]: each pixel's normal equations for its total flow, AᵀA and Aᵀb."""
    count, _, height, width = field.shape
    within = field.new_empty(count, 4, height, width, dtype=torch.bool)
    torch.ge(field, level.min_flow, out=within[:, :2])
    torch.lt(field, level.max_flow, out=within[:, 2:])
    share = within.all(dim=1, keepdim=True) * 0.5  # of the second frame; none, outside it
    grid = field.new_empty(count, height, width, 2)
    torch.addcmul(level.grid, field, level.pixel, out=grid.permute(0, 3, 1, 2))
    system = grid_sample(second, grid, align_corners=True)
    a = system[:, 0::2]
    b = system[:, 1::2]
    torch.lerp(first[:, 0::2], a, share, out=a)
    torch.addcmul(first[:, 1::2], b, share, value=-2, out=b)
    b.addcmul_(a[:, :2], field[:, :1]).addcmul_(a[:, 1:], field[:, 1:])
    if level.border is not None:
        system *= level.border
    xx, xy, yy = a.split(1, dim=1)
    normal = torch.empty_like(system)
    torch.mul(system[:, :3], xx, out=normal[:, :3]).addcmul_(system[:, 2:], xy)
    torch.mul(system[:, 1:3], xy, out=normal[:, 3:]).addcmul_(system[:, 3:], yy)
    return normal


def _solve(equations: Tensor) -> Tensor:
    """Cramer's rule is the two equations' cross product: x and y about minus the determinant."""
    cross = torch.linalg.cross(equations[:, :3], equations[:, 2:], dim=1)
    return cross[:, 0::2] / (DETERMINANT_FLOOR - cross[:, 1:2].clamp_(max=0))


def _correlation_matrix(size: int, taps: np.ndarray) -> np.ndarray:
    """Return the [size, size] matrix of a centred filter, with replicated edges."""
    matrix = np.zeros((size, size))
    rows = np.arange(size)
    for shift, tap in enumerate(taps, -(len(taps) // 2)):
        matrix[rows, (rows + shift).clip(0, size - 1)] += tap
    return matrix


@lru_cache(maxsize=4)
def _levels(
    height: int, width: int, settings: Farneback, device: torch.device
) -> list[_TensorLevel]:
    """Prepare each level of the pyramid, coarsest first."""

    def tensor(values: object) -> Tensor:
        return torch.tensor(np.array(values), dtype=torch.float32, device=device)

    def axis(full: int, below: int, size: int, scale: float, zoom: float) -> _Axis:
        shrink = filters.level_matrix(full, size, scale)
        fits = taps[0], taps[1], constant * taps[0] + second_order * taps[2]
        box = np.full(settings.winsize, 1 / settings.winsize)
        return _Axis(
            tensor([_correlation_matrix(size, row) @ shrink for row in fits]),
            tensor(filters.bilinear_matrix(below, size) * zoom),
            tensor(_correlation_matrix(size, box) * _ramp(size) ** 2),
        )

    taps, (first_order, constant, second_order, cross) = filters.polynomial_filters(settings)
    gains = tensor([1, first_order / 2, cross / 2, first_order / 2, 1])[:, None, None]
    levels = []
    below = (1, 1)
    for scale, h, w in filters.pyramid(height, width, settings):
        down = axis(height, below[0], h, scale, 1 / settings.pyr_scale)
        across = axis(width, below[1], w, scale, 1)
        terms_down = down.moments[[row for row, _ in TERMS]] * gains
        rest = filters.border_weights(h, w) / np.outer(_ramp(h), _ramp(w))
        border = None if np.allclose(rest, 1) else tensor(rest)
        pixels = np.indices((h, w))[::-1]
        last = np.array([w - 1, h - 1], "f4")[:, None, None]
        # OpenCV adds the flow to the pixel in float32, where just short of the edge is the edge.
        edge = (last.astype(float) + np.nextafter(last, 0)) / 2
        level = _TensorLevel(
            down=down,
            across=across,
            terms_down=terms_down,
            border=border,
            grid=tensor(2 * pixels / last - 1),
            pixel=tensor(2 / last),
            min_flow=tensor(-pixels - ROUNDING),
            max_flow=tensor(edge - pixels),
        )
        levels.append(level)
        below = (h, w)
    return levels


def _ramp(size: int) -> np.ndarray:
    """Return the border's weights along one axis, far from the other's ends."""
    middle = len(filters.BORDER_WEIGHTS)
    return filters.border_weights(size, 2 * middle + 1)[:, middle]
