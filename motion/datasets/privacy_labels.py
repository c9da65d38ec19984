"""Join published privacy labels to the clips of UCF-101 or HMDB-51, as their attributes.

These label clips that a dataset lists already. Files that say what the clips are, such as an
annotation tool's, are read in `formats/`.
"""

import pickle
import re
from abc import ABC, abstractmethod
from collections import Counter
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from motion.core.clips import TEST, TRAIN
from motion.core.errors import InputError, a_few
from motion.core.files import read_json
from motion.datasets.downloads.repositories import Repository
from motion.datasets.names import clip_name, match
from motion.datasets.table import ClipTable

Labels = dict[str, dict[str, str]]  # each clip's attributes, by its name

PRIVACY_ATTRIBUTES = ("face", "skin_color", "gender", "nudity", "relationship")
# PA-HMDB51 gives a list where the people in view differ. Its paper calls that value "mixed".
_MIXED = {"gender": 3, "skin_color": 4}
# What follows FILM_ACTION in an HMDB name: body, camera, people, viewpoint, quality and number.
_HMDB_TAGS = re.compile(r"_[a-z]_[cn]m_np\d+_[a-z]+_[a-z]+_\d+$")


class PrivacyLabels(ABC):
    """One publisher's privacy labels."""

    repository: ClassVar[Repository]
    # Whether a split must not train on clips of the same `hmdb_film` as a test clip.
    keeps_films_apart: ClassVar[bool] = False

    @abstractmethod
    def read(self, path: Path) -> Labels:
        """Read the labels, or raise `InputError` if the path holds something else."""

    @abstractmethod
    def _settle_unmatched(
        self, table: ClipTable, unlabelled: list[str], unused: list[str]
    ) -> ClipTable:
        """Deal with the ids of `unlabelled` clips, and with the names of `unused` labels."""

    def find(self, path: Path) -> Path:
        """Return where the labels lie that config names by `path`."""
        return self.repository.find(path)

    def join(self, table: ClipTable, path: Path) -> ClipTable:
        """Return a table whose clips have the labels at `path` as their attributes.

        Raises:
            InputError: If the labels are missing, malformed, or of other clips.
        """
        path = self.find(path)
        if not path.exists():
            raise InputError(f"{path} is missing. Put it there, or correct `annotations.path`.")
        labels = self.read(path)
        names = match([clip.id for clip in table.clips], labels)
        if not names:
            raise InputError(f"{path} annotates none of the listed clips")
        clips = [
            clip._replace(attributes=labels[names[clip.id]]) if clip.id in names else clip
            for clip in table.clips
        ]
        unlabelled = [clip.id for clip in clips if clip.id not in names]
        unused = sorted(set(labels) - set(names.values()))
        joined = ClipTable(clips, table.classes, table.notes)
        return self._settle_unmatched(joined, unlabelled, unused)


class STPrivacy(PrivacyLabels):
    """A pickle that labels all of a dataset. 1 means that an attribute can be identified."""

    repository = Repository(
        title="STPrivacy",
        folder="stprivacy",
        clone="stprivacy",
        list_folders=("annotations",),
        sign="annotations/ucf101_privacy_attribute_label.pickle",
    )

    def read(self, path: Path) -> Labels:
        labels = {}
        try:
            with path.open("rb") as file:
                arrays = _ArrayUnpickler(file).load()
            for name, array in arrays.items():
                values = [str(int(value)) for value in array.flat]
                labels[clip_name(name)] = dict(zip(PRIVACY_ATTRIBUTES, values, strict=True))
        except (pickle.UnpicklingError, EOFError, AttributeError, TypeError, ValueError) as error:
            raise InputError(f"{path} is not an STPrivacy file: {error}") from None
        return labels

    def _settle_unmatched(
        self, table: ClipTable, unlabelled: list[str], unused: list[str]
    ) -> ClipTable:
        if not unlabelled:
            return table
        note = f"{len(unlabelled):,} clips have no annotation: {a_few(unlabelled)}"
        return table.with_notes([note])


class PaHmdb51(PrivacyLabels):
    """JSON files that label ranges of frames in 515 of HMDB-51's videos."""

    repository = Repository(
        title="PA-HMDB51",
        folder="pa_hmdb51",
        clone="PA-HMDB51",
        list_folders=(),
        sign="PrivacyAttributes",
    )
    keeps_films_apart = True

    def find(self, path: Path) -> Path:
        folder = self.repository.find(path)
        inner = self.repository.find(folder / "PrivacyAttributes")
        return inner if inner.is_dir() else folder

    def read(self, path: Path) -> Labels:
        """A video's value is the one that covers the most frames."""
        labels = {}
        for file in sorted(path.glob("[!.]*.json")):
            try:
                for name, ranges in read_json(file).items():
                    labels[clip_name(name)] = {
                        attribute: _longest_value(attribute, ranges[attribute])
                        for attribute in PRIVACY_ATTRIBUTES
                        if ranges[attribute]
                    }
            except (AttributeError, KeyError, TypeError, ValueError) as error:
                raise InputError(f"{file} is not a PA-HMDB51 file: {error!r}") from None
        return labels

    def _settle_unmatched(
        self, table: ClipTable, unlabelled: list[str], unused: list[str]
    ) -> ClipTable:
        """Keep the labelled clips. They are so few that a split trains on all it does not test."""
        left_out = set(unlabelled)
        clips = []
        for clip in table.clips:
            if clip.id not in left_out:
                splits = tuple(TEST if side == TEST else TRAIN for side in clip.splits)
                clips.append(clip._replace(splits=splits))
        labelled = ClipTable(clips, sorted({clip.label for clip in clips}), table.notes)
        if not unused:
            return labelled
        note = f"{len(unused):,} annotations match no listed clip: {a_few(unused)}"
        return labelled.with_notes([note])


# By what config calls them, in a benchmark's `annotations`.
PRIVACY_LABELS: dict[str, PrivacyLabels] = {"pa_hmdb51": PaHmdb51(), "stprivacy": STPrivacy()}


def hmdb_film(clip_id: str) -> str:
    """Return the name that HMDB's clips share if they show one action, cut from one film."""
    return _HMDB_TAGS.sub("", clip_id)


def _longest_value(attribute: str, ranges: list[Any]) -> str:
    """Return the value that covers the most frames. A tie goes to the lower."""
    n_frames: Counter[int] = Counter()
    for first, last, value in ranges:
        if isinstance(value, list):
            value = _MIXED[attribute]
        n_frames[value] += last - first + 1
    return str(max(sorted(n_frames), key=lambda value: n_frames[value]))


class _ArrayUnpickler(pickle.Unpickler):
    """Builds NumPy arrays and plain containers, and so can run no code."""

    def find_class(self, module: str, name: str) -> Any:
        if module == "numpy" and name in ("ndarray", "dtype"):
            return getattr(np, name)
        if name == "_reconstruct" and module in ("numpy.core.multiarray", "numpy._core.multiarray"):
            return lambda *_: np.empty(0, np.int8)
        raise pickle.UnpicklingError(f"it asks to run {module}.{name}")
