"""Files of features: safetensors, with one [steps, width] tensor for each clip id."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from models.core.examples import without_skipped
from models.features.settings import FeatureSource
from motion.core.errors import InputError, a_few
from motion.core.files import atomic


def save_features(path: Path, features: dict[str, np.ndarray], skipped: dict[str, str]) -> None:
    with atomic(path) as partial:
        tensors = {name: np.ascontiguousarray(x) for name, x in features.items()}
        save_file(tensors, partial, {"skipped": json.dumps(skipped)})


class Features:
    """The examples of a source that have features. One that is just absent is an error.

    Where a file has several parts for each clip, their keys are `PART/ID`.
    """

    def __init__(self, source: FeatureSource, part: str = "") -> None:
        self._sets: list[dict[str, Any]] = []
        skipped: dict[str, str] = {}
        for paths in source.sets:
            self._sets.append({})
            for path in paths:
                try:
                    file = safe_open(path, "numpy")
                except SafetensorError as error:
                    raise InputError(f"{path} is not a safetensors file: {error}") from None
                skipped |= json.loads((file.metadata() or {}).get("skipped", "{}"))
                self._sets[-1] |= dict.fromkeys(file.keys(), file)
        self.examples = without_skipped(source.examples(), skipped)
        self.ids = [example.id for example in self.examples]
        self._keys = [f"{part}/{name}" for name in self.ids] if part else self.ids
        for paths, files in zip(source.sets, self._sets, strict=True):
            if absent := [key for key in self._keys if key not in files]:
                raise InputError(f"{a_few(paths)} has no features for {a_few(absent)}")

    def __len__(self) -> int:
        return len(self.examples)

    def labels(self, classes: list[str]) -> np.ndarray:
        """Return each example's place in `classes`."""
        places = {name: number for number, name in enumerate(classes)}
        return np.array([places[str(example.label)] for example in self.examples])

    def load(self, numbers: Sequence[int], *_: object) -> dict[str, Any]:
        """Return a batch for the training loop."""
        import torch  # a probe needs none

        return {"features": torch.from_numpy(self.array(numbers))}

    def sets(self, numbers: np.ndarray) -> list[np.ndarray]:
        """Return [N, steps, width] of these examples for each set, in the type that was saved."""
        found = []
        for files in self._sets:
            first = files[self._keys[0]].get_tensor(self._keys[0])
            rows = (files[self._keys[n]].get_tensor(self._keys[n]) for n in numbers)
            found.append(np.fromiter(rows, (first.dtype, first.shape), len(numbers)))
        return found

    def array(self, numbers: Sequence[int] | None = None) -> np.ndarray:
        """Return float32 [N, steps, width], of these examples or of all."""
        ids = [self._keys[n] for n in (range(len(self)) if numbers is None else numbers)]
        parts = []
        for files in self._sets:
            clips = [files[name].get_tensor(name) for name in ids]
            for name, clip in zip(ids, clips, strict=True):
                if clip.ndim != 2 or clip.shape != clips[0].shape or not np.isfinite(clip).all():
                    raise InputError(
                        f"the features of {name} must be finite, and [steps, width] like the rest"
                    )
            parts.append(np.stack(clips))
        return np.concatenate(parts, axis=2, dtype=np.float32)
