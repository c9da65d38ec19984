"""A store's clips with their labels, for users' own models."""

import operator
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np


class ClipRecord(NamedTuple):
    """`splits` has the clip's part in each split: train, val, test or unused."""

    id: str
    label: str
    splits: tuple[str, ...]
    attributes: dict[str, str]


class StoreDataset:
    """A map-style dataset for PyTorch's DataLoader. It imports no torch itself.

    An item is a dict of `id`, `label`, and `flow` and `mhi` where the store has them. `label` is
    the clip's place in `classes`, or -1 if it has none.

    Attributes:
        classes: The names of all the view's classes, whatever the split.
        clips: Each item's record.
    """

    def __init__(
        self,
        clips: list[ClipRecord],
        classes: list[str],
        readers: Mapping[str, Callable[[str], np.ndarray]],
    ) -> None:
        self.clips, self.classes, self._readers = clips, [x for x in classes if x], readers
        self._numbers = {label: number for number, label in enumerate(self.classes)}

    def __len__(self) -> int:
        return len(self.clips)

    def __getitem__(self, index: int) -> dict[str, Any]:
        clip = self.clips[operator.index(index)]
        streams = {kind: read(clip.id) for kind, read in self._readers.items()}
        return {"id": clip.id, "label": self._numbers.get(clip.label, -1), **streams}
