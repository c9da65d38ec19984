"""An interval that someone marked in a video, whatever the tool."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from motion.core.errors import InputError, a_few, errors_at
from motion.datasets.tables.times import Form, read_time


class Interval(NamedTuple):
    """A label, and the time of a video for which it holds.

    Attributes:
        file: The annotation file that has it.
        position: Where it stands in that file, such as `line 3`.
        video: What `VideoFinder.find` gave for its video.
        start: Seconds from the video's beginning.
        end: The same as `start` for a point event.
        label: Its class. It is empty if the annotation was left blank.
        track: The name of its subject or its tier.
        person: Who it is about, if the file says so.
        attributes: What else the file says of it, by column.
        video_seconds: The video's length, if the file states that.
    """

    file: Path
    position: str
    video: Path
    start: float
    end: float
    label: str
    track: str
    person: str = ""
    attributes: Mapping[str, str] = {}
    video_seconds: float | None = None

    @property
    def place(self) -> str:
        """Its file and its position there, for a message."""
        return f"{self.file}, {self.position}"


def note_unmarked(kind: str, names: Sequence[str], notes: list[str]) -> None:
    """Add to `notes` the observations, documents or tasks, as `kind` says, that have no interval.

    No file says whether nothing happened in such a video, or whether nobody has watched it yet.
    """
    if names:
        notes.append(
            f"{len(names):,} {kind}(s) have nothing marked, and are left out: {a_few(names)}. "
            "For one to count as background, mark any interval of it with the background's name"
        )


def read_seconds(cell: str, heading: str, place: str) -> float:
    """Return the seconds in an export's cell, which is a number or a clock, and may be negative.

    The tools write no thousands separator, so a comma is a spreadsheet's decimal mark.

    Raises:
        InputError: If it is no time. The message begins with `place`, and names the `heading`.
    """
    if not cell:
        raise InputError(f"{place}: the {heading} is empty")
    with errors_at(place):
        time = read_time(cell.removeprefix("-").replace(",", "."), heading)
    if time.form not in (Form.SECONDS, Form.CLOCK):
        raise InputError(f"{place}: the {heading} is {cell!r}, which is a {time.form}, not seconds")
    return -time.value if cell.startswith("-") else time.value
