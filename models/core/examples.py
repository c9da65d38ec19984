"""The clips that a job is given, with only what it may know of them. This imports no torch."""

from collections.abc import Container, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from motion.core.errors import InputError, a_few
from motion.core.files import digest, read_json
from motion.core.settings import Settings
from motion.streams.kinds import Kind


class Example(NamedTuple):
    id: str
    fingerprint: str
    label: str | None = None
    attributes: Mapping[str, str] = {}


class Listed(Settings):
    """`listing` is a JSON list of examples, named by its content, which many jobs can share."""

    listing: Path

    def examples(self) -> list[Example]:
        return [Example(*row) for row in read_json(self.listing)]


class Source(Listed):
    """Clips, the store of each of their streams, and the receipts of those streams' sealing."""

    stores: dict[Kind, str]
    sealed: list[Path] = []


def without_skipped(
    examples: list[Example], skipped: Container[str], needed: bool = True
) -> list[Example]:
    if left_out := [example.id for example in examples if example.id in skipped]:
        print(f"left out {len(left_out):,} clips that extraction skipped: {a_few(left_out)}")
    if needed and len(left_out) == len(examples):
        raise InputError("extraction skipped every clip that this job needs")
    return [example for example in examples if example.id not in skipped]


def scored_moments(examples: list[Example], frames: int, seed: int) -> np.ndarray:
    """Return [N, frames], from 0 to 1. All single-frame attackers are tested on these moments."""
    if frames > 1:
        return even_moments(len(examples), frames)
    return np.array([[int(digest([seed, example.id]), 16) / 16**12] for example in examples])


def even_moments(clips: int, frames: int) -> np.ndarray:
    """Return [clips, frames]: the middles of equal parts of each clip."""
    return np.tile((np.arange(frames) + 0.5) / frames, (clips, 1))
