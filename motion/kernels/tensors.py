"""Farnebäck flow and motion history in PyTorch, batched, on any device.

Separable filters are matrix products. Those suit a GPU, and stay in full float32 where cuDNN's
convolutions would round to TF32. This module needs only torch and NumPy.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import grid_sample

from motion.kernels import filters
from motion.kernels.filters import DETERMINANT_FLOOR, Farneback

# The most float32 planes that one pair has alive at once, with room to spare.
PLANES_PER_PAIR = 64
CPU_BATCH_BYTES = 64 * 2**20


class _Axis(NamedTuple):
    """One level's filters along one axis, each a matrix [outputs, inputs]."""

    moments: Tensor  # [3, n, full size]: blur, shrink, then the Gaussian times 1, x and x²
    enlarge: Tensor  # from the level below
    window: Tensor


class _TensorLevel(NamedTuple):
    down: _Axis
    across: _Axis
    border: Tensor  # [H, W]
    pixels: Tensor  # [2, H, W]: each pixel's own x and y
    last: Tensor  # [2, 1, 1]: the last x and y
    gains: list[float]


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def pairs_per_batch(height: int, width: int, device: torch.device) -> int:
    """Return how many pairs fit in half of the device's free memory."""
    room = CPU_BATCH_BYTES
    if device.type == "cuda":
        cached = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
        room = (torch.cuda.mem_get_info(device)[0] + cached) // 2
    # Past a few thousand pairs a GPU is full, and `grid_sample` nears its 32-bit indices.
    return min(
        max(room // (PLANES_PER_PAIR * 4 * height * width), 1), 2**27 // (height * width) + 1
    )


@torch.no_grad()
def flow(before: Tensor, after: Tensor, settings: Farneback) -> Tensor:
    """Return float32 [N, 2, H, W], x then y, from uint8 frames [N, H, W]."""
    count, height, width = before.shape
    # Centring leaves the fitted terms as they are, and halves their rounding error.
    frames = torch.cat([before, after]).float() - 128
    field = frames.new_zeros(count, 2, 1, 1)
    for level in _levels(height, width, settings, before.device):
        first, second = _expand(frames, level).split(count)
        field = _filter(field / settings.pyr_scale, level.down.enlarge, level.across.enlarge)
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
        one, other = (torch.tensor(x[start : start + size], device=device) for x in (before, after))
        fields[start : start + size] = flow(one, other, settings).cpu().numpy()
    return fields


def quantise(field: Tensor, limit: float) -> Tensor:
    return (field * (127 / limit)).clamp_(-127, 127).round_().to(torch.int8)


def quantised_flow(frames: Tensor, times: Tensor, preset: str, limit: float) -> Tensor:
    """Return int8 flow into each of `times`. A repeated time's field is computed once."""
    distinct, slots = times.unique(return_inverse=True)
    fields = [
        quantise(flow(frames[at - 1], frames[at], filters.PRESETS[preset]), limit)
        for at in distinct.split(pairs_per_batch(frames.shape[1], frames.shape[2], frames.device))
    ]
    return torch.cat(fields)[slots]


def motion_history(frames: Tensor, times: Tensor, starts: Tensor, delta: int, tau: int) -> Tensor:
    """Return uint8 [N, H, W]: the motion history (Eq. 2-3) at each of `times`.

    `frames` [T, H, W] holds many clips end to end, and `starts` [N] says where each time's begins.
    A pixel's history is tau, less the age of its last change.
    """
    moved = torch.maximum(frames[1:], frames[:-1]) - torch.minimum(frames[1:], frames[:-1]) > delta
    history = frames.new_zeros(len(times), *frames.shape[1:])
    for age in range(tau):
        value = ((times - age > starts) * (tau - age)).to(torch.uint8)
        changed = moved[(times - age - 1).clamp_(min=0)]
        torch.maximum(history, changed * value[:, None, None], out=history)
    return history


def _filter(planes: Tensor, down: Tensor, across: Tensor) -> Tensor:
    return down @ (planes @ across.T)


def _expand(frames: Tensor, level: _TensorLevel) -> Tensor:
    """Return [N, 5, H, W]: each pixel's terms in y, x, y², x² and xy."""
    plain, linear, square = (frames @ matrix.T for matrix in level.across.moments)
    down_plain, down_linear, down_square = level.down.moments
    first_order, constant, second_order, cross = level.gains
    mean = down_plain @ plain * constant
    terms = [
        down_linear * first_order @ plain,
        down_plain * first_order @ linear,
        mean.add(down_square @ plain, alpha=second_order),
        mean.add(down_plain @ square, alpha=second_order),
        down_linear * cross @ linear,
    ]
    return torch.stack(terms, dim=1)


def _equations(first: Tensor, second: Tensor, field: Tensor, level: _TensorLevel) -> Tensor:
    """Return [N, 5, H, W]: each pixel's normal equations for its total flow, AᵀA and Aᵀb."""
    landed = field + level.pixels
    inside = ((landed >= 0) & (landed < level.last)).all(dim=1, keepdim=True)
    grid = (landed * (2 / level.last) - 1).permute(0, 2, 3, 1)
    warped = grid_sample(second, grid, align_corners=True)
    half = level.border / 2
    yy, xx, xy = ((first[:, 2:] + torch.where(inside, warped[:, 2:], first[:, 2:])) * half).unbind(
        1
    )
    by, bx = ((first[:, :2] - warped[:, :2] * inside) * half).unbind(1)
    (dx, dy), xy = field.unbind(1), xy / 2
    by, bx = by.addcmul(yy, dy).addcmul_(xy, dx), bx.addcmul(xy, dy).addcmul_(xx, dx)
    shared = xy * xy
    products = [
        shared.addcmul(yy, yy),
        (yy + xx) * xy,
        shared.addcmul(xx, xx),
        (yy * by).addcmul_(xy, bx),
        (xy * by).addcmul_(xx, bx),
    ]
    return torch.stack(products, dim=1)


def _solve(equations: Tensor) -> Tensor:
    yy, xy, xx, by, bx = equations.unbind(1)
    determinant = (yy * xx).addcmul_(xy, xy, value=-1).clamp_(min=0).add_(DETERMINANT_FLOOR)
    numerators = [(yy * bx).addcmul_(xy, by, value=-1), (xx * by).addcmul_(xy, bx, value=-1)]
    return torch.stack(numerators, dim=1).div_(determinant[:, None])


def _correlation_matrix(size: int, taps: np.ndarray) -> np.ndarray:
    """Return the [size, size] matrix of a centred filter, with replicated edges."""
    matrix, rows = np.zeros((size, size)), np.arange(size)
    for shift, tap in enumerate(taps, -(len(taps) // 2)):
        matrix[rows, (rows + shift).clip(0, size - 1)] += tap
    return matrix


@lru_cache(maxsize=4)
def _levels(
    height: int, width: int, settings: Farneback, device: torch.device
) -> list[_TensorLevel]:
    def tensor(values: object) -> Tensor:
        return torch.tensor(np.array(values), dtype=torch.float32, device=device)

    def axis(full: int, below: int, size: int, scale: float) -> _Axis:
        shrink = filters.level_matrix(full, size, scale)
        return _Axis(
            tensor([_correlation_matrix(size, row) @ shrink for row in taps]),
            tensor(filters.bilinear_matrix(below, size)),
            tensor(_correlation_matrix(size, np.full(settings.winsize, 1 / settings.winsize))),
        )

    taps, gains = filters.polynomial_filters(settings)
    levels, below = [], (1, 1)
    for scale, h, w in filters.pyramid(height, width, settings):
        axes = axis(height, below[0], h, scale), axis(width, below[1], w, scale)
        pixels, last = np.meshgrid(np.arange(w), np.arange(h)), [[[w - 1]], [[h - 1]]]
        border = tensor(filters.border_weights(h, w))
        levels.append(_TensorLevel(*axes, border, tensor(pixels), tensor(last), gains.tolist()))
        below = (h, w)
    return levels
