"""Where clips are cropped.

A crop's *position* runs from 0 to 1, down and across, over the room that the crop has in the frame.
So one position serves all streams of a clip, whatever their sizes.
"""

from collections.abc import Sequence
from types import EllipsisType

import torch
from torch import Tensor

from models.core import ranks

Window = tuple[EllipsisType, slice, slice]  # an index into [..., H, W]


def crop_positions(n_clips: int, random: bool, generator: torch.Generator | None = None) -> Tensor:
    """Return a position for each clip, [n_clips, 2]: a random one, or else the centre."""
    if random:
        return ranks.uniform(n_clips, 2, generator=generator)
    return torch.full((n_clips, 2), 0.5)


def crop_windows(positions: Tensor, size: Sequence[int], crop: Sequence[int]) -> list[Window]:
    """Return the index that cuts the crop at each position.

    Args:
        positions: From `crop_positions`.
        size: The frames' height and width. Frames that are cropped already stay whole.
        crop: The crop's height and width.
    """
    height, width = crop
    room = torch.tensor(size) - torch.tensor(crop)
    corners = (positions * room).round().long().tolist()
    return [(..., slice(top, top + height), slice(left, left + width)) for top, left in corners]
