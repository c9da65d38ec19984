"""Where clips are cropped. One place, from 0 to 1 down and across, serves all streams."""

from collections.abc import Sequence
from types import EllipsisType

import torch
from torch import Tensor

from models.core import ranks

Window = tuple[EllipsisType, slice, slice]


def crop_places(count: int, random: bool, generator: torch.Generator | None = None) -> Tensor:
    """Return [count, 2]: drawn, or else the centre."""
    return ranks.uniform(count, 2, generator=generator) if random else torch.full((count, 2), 0.5)


def windows(places: Tensor, size: Sequence[int], crop: Sequence[int]) -> list[Window]:
    """Return each place's index into [..., H, W]. Frames that are cropped already stay whole."""
    corners, (height, width) = (places * (torch.tensor(size) - torch.tensor(crop))).round(), crop
    return [
        (..., slice(top, top + height), slice(left, left + width))
        for top, left in corners.long().tolist()
    ]
