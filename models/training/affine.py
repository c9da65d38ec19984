"""Random affine warps of clips. Vectors and matrices here have x first, and then y."""

import torch
from torch import Tensor
from torch.nn import functional

from models.core import ranks
from models.core.device import send
from models.training.settings import Augmentation
from motion.streams.kinds import Stream

MAX_TURN = 10.0  # degrees
MAX_SHEAR = 2.0  # degrees
MAX_ZOOM = 0.25  # share of the frame
MAX_SHIFT = 0.1  # share of the frame
PART_CHANCES = (0.3, 0.1, 0.3, 0.3)  # that a warp has a turn, a shear, a zoom and a shift
PART_OF_AMOUNT = [0, 1, 2, 3, 3]  # a shift has two amounts, x and y


def random_affine(n_clips: int, augmentation: Augmentation) -> tuple[Tensor, Tensor]:
    """Draw a warp for each clip.

    Returns:
        Matrices [B, 2, 2] that turn, shear and zoom, and shifts [B, 2] as shares of the frame.
    """
    amounts = (ranks.uniform(n_clips, len(PART_OF_AMOUNT)) * 2 - 1) * augmentation.affine_range
    if not augmentation.full_affine:
        has_part = ranks.uniform(n_clips, len(PART_CHANCES)) < torch.tensor(PART_CHANCES)
        amounts *= has_part[:, PART_OF_AMOUNT]
    turn, shear, zoom, shift_x, shift_y = amounts.T

    angle = torch.deg2rad(turn * MAX_TURN)
    cos = angle.cos()
    sin = angle.sin()
    slant = torch.deg2rad(shear * MAX_SHEAR).tan()
    entries = [cos, cos * slant - sin, sin, sin * slant + cos]  # the turn, times the shear
    scale = 1 + zoom * MAX_ZOOM
    matrices = torch.stack(entries, dim=1).view(-1, 2, 2) * scale.view(-1, 1, 1)
    shifts = torch.stack([shift_x, shift_y], dim=1) * MAX_SHIFT
    return matrices, shifts


def warp(clips: Tensor, matrices: Tensor, shifts: Tensor, stream: Stream) -> Tensor:
    """Move the pixel at p from the centre to `matrix @ p + shift * size`. Flow turns with it.

    Args:
        clips: Floats [B, C, T, H, W].
        matrices: [B, 2, 2], on the CPU.
        shifts: [B, 2], on the CPU.
        stream: The stream that the clips are of.
    """
    n_clips, _, _, height, width = clips.shape
    # torch asks where each pixel comes from, in coordinates from -1 to 1.
    half_size = torch.tensor([width, height]) / 2
    inverse = matrices.inverse() * half_size / half_size[:, None]
    offsets = -inverse @ (2 * shifts[..., None])
    theta = send(torch.cat([inverse, offsets], dim=2), clips.device)
    with torch.autocast(clips.device.type, enabled=False):
        grid = functional.affine_grid(theta, [n_clips, 1, height, width], align_corners=False)
        moved = functional.grid_sample(clips.flatten(1, 2), grid, align_corners=False)
        return stream.turn(moved.view(clips.shape), send(matrices.to(clips.dtype), clips.device))
