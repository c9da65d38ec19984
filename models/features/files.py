"""Files of features: safetensors, with one [steps, width] tensor for each clip id."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from models.core.examples import drop_skipped
from models.features.settings import FeatureSource
from motion.core.errors import InputError, a_few
from motion.core.files import atomic


def save_features(path: Path, features: dict[str, np.ndarray], skipped: dict[str, str]) -> None:
    """Write a file of features.

    Args:
        path: The file.
        features: An array for each clip id. Where a clip has several parts, the keys are `PART/ID`.
        skipped: The id of each clip that could not be read, with the reason.
    """
    tensors = {key: np.ascontiguousarray(array) for key, array in features.items()}
    with atomic(path) as partial:
        save_file(tensors, partial, metadata={"skipped": json.dumps(skipped)})


class Features:
    """Reads the features of a source's clips from their files, as they are asked for.

    Attributes:
        examples: The source's clips, less those that the files record as skipped. The methods
            take indices into this list.
        ids: Their ids.
    """

    def __init__(self, source: FeatureSource) -> None:
        """Open the files.

        Raises:
            InputError: A file is damaged, or a clip has no features though it was not skipped.
        """
        self._sets: list[dict[str, safe_open]] = []  # for each set, the file that has each key
        skipped: dict[str, str] = {}
        for paths in source.sets:
            file_by_key: dict[str, safe_open] = {}
            for path in paths:
                file = _open(path)
                metadata = file.metadata() or {}
                skipped |= json.loads(metadata.get("skipped", "{}"))
                file_by_key |= dict.fromkeys(file.keys(), file)
            self._sets.append(file_by_key)

        self.examples = drop_skipped(source.examples(), skipped)
        self.ids = [example.id for example in self.examples]
        part = source.part
        self._keys = [f"{part}/{clip_id}" for clip_id in self.ids] if part else self.ids
        for paths, file_by_key in zip(source.sets, self._sets, strict=True):
            missing = [key for key in self._keys if key not in file_by_key]
            if missing:
                raise InputError(f"{a_few(paths)} has no features for {a_few(missing)}")

    def __len__(self) -> int:
        return len(self.examples)

    def labels(self, classes: list[str]) -> np.ndarray:
        """Return the index in `classes` of each example's label."""
        class_index = {name: index for index, name in enumerate(classes)}
        return np.array([class_index[str(example.label)] for example in self.examples])

    def array(self, indices: Sequence[int] | None = None) -> np.ndarray:
        """Read some examples, or all, and join their sets at each step.

        Returns:
            Float32 [N, steps, width], where the width is that of all sets together.

        Raises:
            InputError: A clip's features are not finite, or differ in shape from the others'.
        """
        keys = self._keys if indices is None else [self._keys[index] for index in indices]
        sets = []
        for file_by_key in self._sets:
            clips = [file_by_key[key].get_tensor(key) for key in keys]
            for key, clip in zip(keys, clips, strict=True):
                if clip.ndim != 2 or clip.shape != clips[0].shape or not np.isfinite(clip).all():
                    raise InputError(
                        f"the features of {key} must be finite, and [steps, width] like the rest"
                    )
            sets.append(np.stack(clips))
        return np.concatenate(sets, axis=2, dtype=np.float32)

    def sets(self, indices: np.ndarray) -> list[np.ndarray]:
        """Read some examples, and return [N, steps, width] for each set, in its saved dtype."""
        keys = [self._keys[index] for index in indices]
        first_key = self._keys[0]
        sets = []
        for file_by_key in self._sets:
            first = file_by_key[first_key].get_tensor(first_key)
            clips = (file_by_key[key].get_tensor(key) for key in keys)
            # Unlike `np.stack`, this never holds the clips twice.
            sets.append(np.fromiter(clips, dtype=(first.dtype, first.shape), count=len(keys)))
        return sets

    def load(self, indices: Sequence[int], *_: object) -> dict[str, Any]:
        """Return a batch for the training loop: `array` as a tensor, under the key `features`."""
        import torch  # the probe and the descriptors run without it

        return {"features": torch.from_numpy(self.array(indices))}


def _open(path: Path) -> safe_open:
    try:
        return safe_open(path, "numpy")
    except SafetensorError as error:
        raise InputError(f"{path} is not a safetensors file: {error}") from None
