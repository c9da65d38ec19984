"""A BORIS observation, and how the times on its clock become times in its videos."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from motion.core.errors import InputError
from motion.datasets.annotations.intervals import Interval
from motion.datasets.annotations.videos import VideoFinder
from motion.datasets.tables.people import UNNAMED_SUBJECT
from motion.datasets.tables.spreadsheet import column_name

NO_SUBJECT = "No focal subject"
# What an event is. An export says which ones start and stop a state, and a project does not.
POINT = "POINT"
START = "START"
STOP = "STOP"
START_OR_STOP = "STATE"


class Behavior(NamedTuple):
    """What a subject does. BORIS pairs the events that agree in all of this.

    Attributes:
        subject: A name, or "" for no focal subject.
        code: The behaviour's name in the ethogram.
        modifiers: A choice from each of its sets of modifiers, with `|` between them.
        category: The ethogram's category of it, if it has one.
    """

    subject: str
    code: str
    modifiers: str
    category: str


class Event(NamedTuple):
    """A key that was pressed at a `time` on the observation's clock."""

    position: str
    behavior: Behavior
    time: float
    status: str


class Bout(NamedTuple):
    """A state, or a point event that ends as it starts, on the observation's clock."""

    position: str
    behavior: Behavior
    start: float
    end: float


class Medium(NamedTuple):
    """A video of an observation.

    Attributes:
        address: Its path, as BORIS had it.
        start: What the observation's clock shows at its first frame.
        seconds: Its length, if that is known.
    """

    address: str
    start: float
    seconds: float | None


class Observation(NamedTuple):
    """One coding of a video, or of several that are played in a row.

    Attributes:
        file: The project or the export that has it.
        name: Its id.
        media: Its videos in the order of their starts. A live observation has none.
        bouts: What was coded.
        variables: The values of its independent variables, by their labels.
    """

    file: Path
    name: str
    media: Sequence[Medium]
    bouts: Sequence[Bout]
    variables: Mapping[str, str]

    def intervals(self, finder: VideoFinder, notes: list[str]) -> Iterator[Interval]:
        """Yield its bouts in their videos' own time. One that spans two videos is cut in two."""
        videos = [finder.find(self.file, [medium.address]) for medium in self.media]
        variables = {column_name(label): value for label, value in self.variables.items()}
        n_outside = 0
        for bout in self.bouts:
            behavior = bout.behavior
            attributes = variables | {"observation": self.name}
            if behavior.category:
                attributes["category"] = behavior.category
            if set(behavior.modifiers.split("|")) - {"", "None"}:
                attributes["modifiers"] = behavior.modifiers
            is_unnamed = behavior.subject.startswith(UNNAMED_SUBJECT)
            pieces = list(cut_by_media(bout, self.media))
            if not pieces:
                n_outside += 1
            for index, start, end in pieces:
                yield Interval(
                    file=self.file,
                    position=bout.position,
                    video=videos[index],
                    start=start,
                    end=end,
                    label=behavior.code,
                    track=behavior.subject or NO_SUBJECT,
                    person="" if is_unnamed else behavior.subject,
                    attributes=attributes,
                    video_seconds=self.media[index].seconds,
                )
        if n_outside:
            notes.append(
                f"{n_outside:,} event(s) of the observation {self.name!r} are at times that its "
                "videos do not show, and are left out"
            )


def in_a_row(
    addresses: Sequence[str], lengths: Sequence[float | None], offset: float
) -> list[Medium]:
    """Return a player's videos. The first starts at `offset`. Only the last may lack a length."""
    media = []
    start = offset
    for address, seconds in zip(addresses, lengths, strict=True):
        media.append(Medium(address, start, seconds))
        start = round(start + (seconds or 0), 6)
    return media


def cut_by_media(bout: Bout, media: Sequence[Medium]) -> Iterator[tuple[int, float, float]]:
    """Yield the index of each video that shows a part of a bout, and that part's times in it."""
    for index, medium in enumerate(media):
        start = round(bout.start - medium.start, 6)
        end = round(bout.end - medium.start, 6)
        # What runs past the last video is left as it is, for extraction to report.
        is_last = index == len(media) - 1
        length = math.inf if is_last else medium.seconds or 0
        if start < length and (start >= 0 or end > 0):
            yield index, max(start, 0), min(end, length)


def pair_events(file: Path, events: Iterable[Event]) -> list[Bout]:
    """Join each state's start to its stop.

    Raises:
        InputError: If a state lacks either. All its later bouts could then be inside out.
    """
    bouts = []
    running: dict[Behavior, Event] = {}
    for event in sorted(events, key=lambda event: event.time):
        if event.status == POINT:
            bouts.append(Bout(event.position, event.behavior, event.time, event.time))
            continue
        first = running.pop(event.behavior, None)
        if first is None:
            if event.status == STOP:
                raise _unpaired(file, event, "start")
            running[event.behavior] = event
        elif event.status == START:
            raise _unpaired(file, first, "stop")
        else:
            bouts.append(Bout(first.position, event.behavior, first.time, event.time))
    if running:
        raise _unpaired(file, next(iter(running.values())), "stop")
    return bouts


def _unpaired(file: Path, event: Event, lacking: str) -> InputError:
    subject = event.behavior.subject or NO_SUBJECT
    return InputError(
        f"{file}, {event.position}: the state {event.behavior.code!r} of {subject!r} at "
        f"{event.time:.3f} s has no {lacking}. Add it in BORIS, or use its command Fix unpaired "
        "events."
    )
