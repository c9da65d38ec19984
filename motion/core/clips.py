"""The clip table that every reader yields, and everything downstream reads."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from motion.core.files import digest

TRAIN, VAL, TEST, UNUSED = "train", "val", "test", "unused"
UNREADABLE = "unreadable"  # the fingerprint of a file that cannot be opened
STORED = "(stored)"  # the path of a clip whose video is gone, and whose motion is in its store


class Clip(NamedTuple):
    """One row of the table: a video, a segment of one, or a folder of numbered frames."""

    id: str
    label: str = ""
    splits: tuple[str, ...] = ()  # its part in each split: train, val, test or unused
    attributes: Mapping[str, str] = {}  # one that is unknown has no entry
    path: str = ""  # empty until the footage is found
    start: float | None = None  # seconds
    end: float | None = None
    fingerprint: str = ""  # of the footage

    @property
    def wanted(self) -> bool:
        """Whether its footage was found, and some split uses it."""
        return bool(self.path) and set(self.splits) != {UNUSED}

    @property
    def has_video(self) -> bool:
        """Whether its footage can be decoded. If it is `STORED`, only its motion is left."""
        return self.path not in ("", STORED)

    @property
    def video(self) -> str:
        """The id of the whole video, which its segments share."""
        whole = self.start is None and self.end is None
        return self.id if whole else self.id.rpartition("@")[0]

    def unlabelled(self) -> "Clip":
        """Return what a job needs to read the clip: it has no label and no attribute."""
        return self._replace(label="", attributes={})

    def only(self, attributes: Iterable[str]) -> "Clip":
        """Return the clip without any other attribute."""
        kept = {name: self.attributes[name] for name in attributes if name in self.attributes}
        return self._replace(attributes=kept)


def segment_id(video: str, start: float | None, end: float | None) -> str:
    """Return the id of a stretch of a video, such as `talk@1.5-4`."""
    if start is None and end is None:
        return video
    return f"{video}@{start or 0:.12g}-{'end' if end is None else format(end, '.12g')}"


def video_digest(fingerprint: str) -> str:
    """Stand for a video's content, whatever its name. Footage that was never read has none."""
    return "" if fingerprint in ("", UNREADABLE) else digest(fingerprint)


def part(clips: list[Clip], split: int, name: str) -> list[Clip]:
    """Return the training or test clips of a split. Splits count from 1."""
    return [clip for clip in clips if clip.splits[split - 1] == name]


def value_order(value: str) -> tuple[int, str]:
    """Sort an attribute's values: whole numbers by size, the rest as text."""
    return (len(value), value) if value.isdecimal() else (2**31, value)


def is_binary(values: list[str]) -> bool:
    """Tell whether an attribute is yes or no, written as 1 or 0."""
    return set(values) <= {"0", "1"}
