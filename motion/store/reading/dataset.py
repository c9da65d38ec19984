"""A store's clips with their labels, for users' own models."""

import operator
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

NO_LABEL = -1


class ClipRecord(NamedTuple):
    """What a store's table says of one clip.

    Attributes:
        id: The clip's id.
        label: The clip's class, or `""` if it has none.
        splits: The clip's part in each split: `train`, `val`, `test` or `unused`.
        attributes: The clip's values in the table's other columns, such as `person`.
    """

    id: str
    label: str
    splits: tuple[str, ...]
    attributes: dict[str, str]


class StoreDataset:
    """A map-style dataset for PyTorch's DataLoader, which `Store.dataset` returns.

    An item is a dict of `id`, `label`, and `flow` and `mhi` where the store has them. `label` is
    the index of the clip's class in `classes`, or -1 if the clip has none. The dataset imports no
    torch itself, and the loader's workers may be forked or spawned.

    Args:
        clips: Each item's record.
        classes: The view's classes.
        readers: For each kind of stream, a function from a clip's id to its values.

    Attributes:
        classes: The names of all the view's classes, whatever the split.
        clips: The `ClipRecord` of each item, in the items' order.
    """

    def __init__(
        self,
        clips: list[ClipRecord],
        classes: list[str],
        readers: Mapping[str, Callable[[str], np.ndarray]],
    ) -> None:
        self.clips = clips
        self.classes = [name for name in classes if name]  # "" is the label of unlabelled clips
        self._readers = readers
        self._class_numbers = {name: number for number, name in enumerate(self.classes)}

    def __len__(self) -> int:
        return len(self.clips)

    def __getitem__(self, index: int) -> dict[str, Any]:
        clip = self.clips[operator.index(index)]
        label = self._class_numbers.get(clip.label, NO_LABEL)
        streams = {kind: read(clip.id) for kind, read in self._readers.items()}
        return {"id": clip.id, "label": label, **streams}
