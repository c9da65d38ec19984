"""The clips that a job is given, with only what the job may know of them.

A job that takes only some frames of a clip chooses them by their *moments*. A moment runs from 0 at
the clip's start to 1 at its end, so it serves streams of any length.
"""

from collections.abc import Container, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from motion.core.errors import InputError, a_few
from motion.core.files import digest, read_json
from motion.core.messages import log
from motion.core.scores import label_of
from motion.core.settings import Settings
from motion.streams.kinds import Kind

N_DIGESTS = 16**12  # a digest has 12 hex digits


class Example(NamedTuple):
    """One clip, as a job sees it.

    Attributes:
        id: The clip's id in its store.
        fingerprint: Stands for the footage that the clip was cut from.
        label: Its class, or None if that is unknown or kept from the job.
        attributes: The values of those attributes that are known.
    """

    id: str
    fingerprint: str
    label: str | None = None
    attributes: Mapping[str, str] = {}


class ExampleList(Settings):
    """A list of examples in a file, which many jobs can share.

    Attributes:
        listing: A JSON file with a row for each example. It is named by its content.
    """

    listing: Path

    def examples(self) -> list[Example]:
        """Read the examples from the listing."""
        return [Example(*row) for row in read_json(self.listing)]


class Source(ExampleList):
    """A list of examples, and the stores that hold their streams.

    Attributes:
        stores: For each kind of stream, the path or address of its store.
        sealed: The receipts that sealing those streams left. The job waits for these files.
    """

    stores: dict[Kind, str]
    sealed: list[Path] = []


def drop_skipped(
    examples: list[Example], skipped: Container[str], needed: bool = True
) -> list[Example]:
    """Return the examples that extraction did not skip, and tell the user of the others.

    Args:
        examples: All that the job was given.
        skipped: The ids of the clips that extraction skipped.
        needed: Whether the job needs at least one example.

    Raises:
        InputError: If an example is needed, and none is left.
    """
    dropped = [example.id for example in examples if example.id in skipped]
    if dropped:
        log.info(f"left out {len(dropped):,} clips that extraction skipped: {a_few(dropped)}")
    if needed and len(dropped) == len(examples):
        raise InputError("extraction skipped every clip that this job needs")
    return [example for example in examples if example.id not in skipped]


def known_labels(examples: Sequence[Example], target: str) -> tuple[np.ndarray, list[str]]:
    """Return the indices of the training examples that have a value of `target`, and those values.

    Raises:
        InputError: None has one.
    """
    labels = [label_of(example, target) for example in examples]
    known = np.flatnonzero([label is not None for label in labels])
    if len(known) == 0:
        raise InputError(f"extraction skipped every training clip that has a {target}")
    return known, [label for label in labels if label is not None]


def even_moments(n_clips: int, n_frames: int) -> np.ndarray:
    """Return the middles of `n_frames` equal parts of each clip, as [n_clips, n_frames]."""
    middles = (np.arange(n_frames) + 0.5) / n_frames
    return np.tile(middles, (n_clips, 1))


def evaluation_moments(examples: Sequence[Example], n_frames: int, seed: int) -> np.ndarray:
    """Return the moments that every single-frame attacker is tested on, as [clips, n_frames].

    Several frames are evenly spaced. A lone one is drawn by the seed and the clip's id, so it does
    not depend on which other clips are tested.
    """
    if n_frames > 1:
        return even_moments(len(examples), n_frames)
    draws = [int(digest([seed, example.id]), 16) for example in examples]
    return np.array([[draw / N_DIGESTS] for draw in draws])
