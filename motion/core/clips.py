"""A clip, which is one row of the clip table, and the ids of segments."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from motion.core.files import digest

# The parts that a clip can play in a split.
TRAIN = "train"
VAL = "val"
TEST = "test"
UNUSED = "unused"

UNREADABLE = "unreadable"  # the fingerprint of a file that cannot be opened
STORED = "(stored)"  # the path of a clip whose video is gone, and whose motion is in its store

FRAMES = "frames"  # before the bounds in the id of a segment that counts frames

_SECONDS = r"\d[\d.]*(?:e[+-]\d+)?"
# What `segment_id` writes after the `@`.
_BOUNDS = re.compile(rf"(?P<start>({FRAMES})?{_SECONDS})-(?P<end>end|{_SECONDS})")
# An export hides times. It gives a video a random name, and numbers that video's segments.
_EXPORTED_SEGMENT = re.compile(r"[0-9a-f]{24}@\d+")


class Clip(NamedTuple):
    """One row of the clip table: a video, a segment of one, or a folder of numbered frames.

    Attributes:
        id: Its name, which is unique in its dataset.
        label: Its class.
        splits: Its part in each split: `TRAIN`, `VAL`, `TEST` or `UNUSED`.
        attributes: What else is known of it, by column. An unknown value has no entry.
        path: Its footage. It is empty until that is found, and `STORED` once that is deleted.
        start: Where a segment begins in its video: in seconds, or in frames if it `counts_frames`.
            None is the video's beginning.
        end: Where it ends. None is the video's end.
        fingerprint: Stands for the content of its whole video.
    """

    id: str
    label: str = ""
    splits: tuple[str, ...] = ()
    attributes: Mapping[str, str] = {}
    path: str = ""
    start: float | None = None
    end: float | None = None
    fingerprint: str = ""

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
        # A file that was cut beforehand is a video of its own, even if it is named `talk@1-2.mp4`.
        if self.start is None and self.end is None:
            return self.id
        return video_of(self.id)

    @property
    def counts_frames(self) -> bool:
        """Whether `start` and `end` are frame numbers, as in footage that has no times."""
        return self.video != self.id and segment_bounds(self.id)[0].startswith(FRAMES)

    def in_seconds(self, fps: float) -> "Clip":
        """Return the clip with its bounds in seconds, at this rate if it `counts_frames`."""
        if not self.counts_frames:
            return self
        start = None if self.start is None else self.start / fps
        end = None if self.end is None else self.end / fps
        return self._replace(id=segment_id(self.video, start, end), start=start, end=end)

    def unlabelled(self) -> "Clip":
        """Return the clip with no label and no attribute, for a job that only reads footage."""
        return self._replace(label="", attributes={})

    def only(self, attributes: Iterable[str]) -> "Clip":
        """Return the clip with these attributes, and no other."""
        kept = {name: self.attributes[name] for name in attributes if name in self.attributes}
        return self._replace(attributes=kept)


def segment_id(
    video: str, start: float | None, end: float | None, *, counts_frames: bool = False
) -> str:
    """Return the id of a segment of a video: `talk@1.5-4`, `talk@4-end` or `talk@frames10-30`.

    With neither a start nor an end, it is the video's own id.
    """
    if start is None and end is None:
        return video
    start_text = format(start or 0, ".12g")
    end_text = "end" if end is None else format(end, ".12g")
    unit = FRAMES if counts_frames else ""
    return f"{video}@{unit}{start_text}-{end_text}"


def video_of(clip_id: str) -> str:
    """Return the id of a segment's video, and any other id as it is.

    A segment's id comes from `segment_id` or from an export. `me@home` and `take@2` are videos.
    """
    video, separator, suffix = clip_id.rpartition("@")
    if separator and (_BOUNDS.fullmatch(suffix) or _EXPORTED_SEGMENT.fullmatch(clip_id)):
        return video
    return clip_id


def segment_bounds(clip_id: str) -> tuple[str, str]:
    """Return the start and the end as an id spells them, or `("0", "end")` if it has no times."""
    _, separator, suffix = clip_id.rpartition("@")
    bounds = _BOUNDS.fullmatch(suffix)
    if separator and bounds:
        return bounds["start"], bounds["end"]
    return "0", "end"


def video_digest(fingerprint: str) -> str:
    """Return a digest of a video's content, whatever its name, or "" if it was never read."""
    if fingerprint in ("", UNREADABLE):
        return ""
    return digest(fingerprint)


def part(clips: list[Clip], split: int, name: str) -> list[Clip]:
    """Return the clips that play one part in a split.

    Args:
        clips: The clips to choose from.
        split: The split's number, counted from 1.
        name: `TRAIN`, `VAL`, `TEST` or `UNUSED`.
    """
    return [clip for clip in clips if clip.splits[split - 1] == name]


def value_order(value: str) -> tuple[int, str]:
    """Return a key that sorts an attribute's values: whole numbers by size, then text."""
    longer_than_any_number = 2**31
    if value.isdecimal():
        return len(value), value
    return longer_than_any_number, value


def is_binary(values: list[str]) -> bool:
    """Tell whether an attribute is yes or no, written as 1 or 0."""
    return set(values) <= {"0", "1"}


def shuffle(clips: Iterable[Clip], seed: int) -> list[Clip]:
    """Return clips in a random order, which adding or removing other clips leaves alone."""
    return sorted(clips, key=lambda clip: digest([seed, clip.id]))
