"""Read privacy annotations: each clip's name, and its attributes."""

import pickle
import re
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from motion.core.errors import InputError
from motion.core.files import read_json
from motion.datasets.names import clip_name

Attributes = dict[str, dict[str, str]]

ATTRIBUTES = ("face", "skin_color", "gender", "nudity", "relationship")
# PA-HMDB51 gives a list where the people in view differ. Its paper calls that value "mixed".
_MIXED = {"gender": 3, "skin_color": 4}
# What follows FILM_ACTION in an HMDB name: body, camera, people, viewpoint, quality and number.
_HMDB_TAGS = re.compile(r"_[a-z]_[cn]m_np\d+_[a-z]+_[a-z]+_\d+$")


class _ArraysOnly(pickle.Unpickler):
    """Builds NumPy arrays and plain containers, and so can run no code."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in (("numpy", "ndarray"), ("numpy", "dtype")):
            return getattr(np, name)
        if name == "_reconstruct" and module in ("numpy.core.multiarray", "numpy._core.multiarray"):
            return lambda *_: np.empty(0, np.int8)
        raise pickle.UnpicklingError(f"it asks to run {module}.{name}")


def read_stprivacy(path: Path) -> Attributes:
    """Read STPrivacy's pickle, in which 1 means that an attribute can be identified."""
    try:
        with path.open("rb") as file:
            arrays = _ArraysOnly(file).load()
        return {
            clip_name(name): dict(zip(ATTRIBUTES, (str(int(v)) for v in row.flat), strict=True))
            for name, row in arrays.items()
        }
    except (pickle.UnpicklingError, EOFError, AttributeError, TypeError, ValueError) as error:
        raise InputError(f"{path} is not an STPrivacy file: {error}") from None


def read_pa_hmdb51(folder: Path) -> Attributes:
    """Read PA-HMDB51's JSON files. A video's value is the one that covers the most frames."""
    videos = {}
    for path in sorted(folder.glob("[!.]*.json")):
        try:
            for name, ranges in read_json(path).items():
                known = {key: _longest(key, ranges[key]) for key in ATTRIBUTES if ranges[key]}
                videos[clip_name(name)] = known
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise InputError(f"{path} is not a PA-HMDB51 file: {error!r}") from None
    return videos


def hmdb_film(clip_id: str) -> str:
    """Return what the HMDB clips share that show one action, and were cut from one film."""
    return _HMDB_TAGS.sub("", clip_id)


def _longest(attribute: str, ranges: list[Any]) -> str:
    frames: Counter[int] = Counter()
    for first, last, value in ranges:
        frames[_MIXED[attribute] if isinstance(value, list) else value] += last - first + 1
    return str(max(sorted(frames), key=frames.__getitem__))
