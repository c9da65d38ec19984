"""The file of one recording's motion. It is a file of features, with a part for each array."""

import json
from pathlib import Path

import numpy as np
from safetensors import safe_open

from models.features.files import save_features
from motion.core.errors import ClipError
from motion.timeline.recording import RecordingMotion

_ROW = RecordingMotion.from_scenes([]).rows.dtype  # each of its fields is saved as an array


def save_motion(path: Path, video: str, motion: RecordingMotion | ClipError) -> None:
    """Write a recording's motion, or else why it could not be read."""
    if isinstance(motion, ClipError):
        save_features(path, {}, skipped={video: str(motion)})
        return
    parts = {name: motion.rows[name] for name in _ROW.names or ()}
    parts |= {"times": motion.times, "features": motion.features}
    save_features(path, {f"{name}/{video}": array for name, array in parts.items()}, skipped={})


def load_motion(path: Path, video: str) -> RecordingMotion:
    """Read what `save_motion` wrote.

    Raises:
        ClipError: The recording could not be read.
    """
    file = safe_open(path, "numpy")
    skipped = json.loads(file.metadata()["skipped"])
    if video in skipped:
        raise ClipError(skipped[video])

    def read(name: str) -> np.ndarray:
        return file.get_tensor(f"{name}/{video}")

    rows = np.empty(len(read("step")), _ROW)
    for name in _ROW.names or ():
        rows[name] = read(name)
    return RecordingMotion(read("times"), rows, read("features"))
