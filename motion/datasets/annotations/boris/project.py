"""Read a BORIS project, which is JSON, and has an ethogram and all its observations."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from motion.core.errors import InputError
from motion.datasets.annotations.boris.observation import (
    POINT,
    START_OR_STOP,
    Behavior,
    Event,
    Medium,
    Observation,
    in_a_row,
    pair_events,
)
from motion.datasets.annotations.files import Saved, read_document
from motion.datasets.annotations.intervals import note_unmarked
from motion.datasets.annotations.videos import is_audio

PROJECT_SUFFIXES = (".boris", ".boris.gz")

# An event's time, subject, behaviour and modifiers. A comment and a frame's index follow them.
_SavedEvent = Annotated[
    tuple[float, str, str, str],
    BeforeValidator(lambda fields: fields[:4] if isinstance(fields, list) else fields),
]


class _Definition(Saved):
    """A behaviour of the ethogram."""

    code: str
    type: str
    category: str | None = None


class _Project(Saved):
    behaviors_conf: dict[str, _Definition]
    observations: dict[str, dict[str, Any]]


class _MediaInfo(Saved):
    """All of these are by a media file's path, but for `offset`, which is by a player's number."""

    length: dict[str, float | None] = {}
    has_video: dict[str, bool | None] = Field(default={}, alias="hasVideo")
    media_creation_time: dict[str, float] = {}
    offset: dict[str, float] = {}


class _MediaObservation(Saved):
    file: Annotated[dict[int, list[str]], BeforeValidator(lambda players: players or {})]
    events: list[_SavedEvent]
    time_offset: float | None = Field(default=None, alias="time offset")
    media_creation_date_as_offset: bool = False
    media_info: _MediaInfo = Field(default_factory=_MediaInfo)
    independent_variables: dict[str, str | None] = {}


def read_project(file: Path, notes: list[str]) -> Iterator[Observation]:
    """Yield the observations of a project that have events. `notes` gains what is left out."""
    project = _Project.parse(read_document(file), file)
    ethogram = {definition.code: definition for definition in project.behaviors_conf.values()}
    unmarked = [name for name, values in project.observations.items() if not values.get("events")]
    note_unmarked("observation", list(map(repr, unmarked)), notes)
    for name, values in project.observations.items():
        if not values.get("events"):
            continue
        if values.get("type") in ("LIVE", "IMAGES"):
            yield Observation(file, name, media=[], bouts=[], variables={})
            continue
        position = f"observation {name!r}"
        saved = _MediaObservation.parse(values, f"{file}, {position}")
        media = _read_media(saved, f"{file}, {position}", notes)
        events = _read_events(saved, ethogram, file, position) if media else []
        variables = {
            label: (value or "").strip() for label, value in saved.independent_variables.items()
        }
        yield Observation(file, name, media, pair_events(file, events), variables)


def _read_events(
    saved: _MediaObservation, ethogram: dict[str, _Definition], file: Path, position: str
) -> list[Event]:
    events = []
    for time, subject, code, modifiers in saved.events:
        if code not in ethogram:
            raise InputError(
                f"{file}, {position}: the behaviour {code!r} at {time:.3f} s is not in the "
                "ethogram, which says whether it is a state. Add it there in BORIS."
            )
        definition = ethogram[code]
        behavior = Behavior(subject.strip(), code, modifiers.strip(), definition.category or "")
        status = START_OR_STOP if "state" in definition.type.lower() else POINT
        events.append(Event(position, behavior, time, status))
    return events


def _read_media(saved: _MediaObservation, place: str, notes: list[str]) -> list[Medium]:
    """Return the videos of the first player that shows any."""
    info = saved.media_info
    players = [
        number
        for number, addresses in sorted(saved.file.items())
        if any(info.has_video.get(path, True) and not is_audio(path) for path in addresses)
    ]
    if not players:
        return []
    player = players[0]
    if len(players) > 1:
        notes.append(f"{place} has several cameras, and only player {player} is read")

    addresses = saved.file[player]
    lengths = [info.length.get(address) or None for address in addresses]
    if None in lengths[:-1]:
        raise InputError(
            f"{place} plays several videos in a row, and lacks their lengths. Edit the observation "
            "in BORIS with its videos at hand, and save the project."
        )
    offset = saved.time_offset or 0
    if player > 1:  # the first one sets the clock, whatever its own offset is
        offset += info.offset.get(str(player), 0)
    if not saved.media_creation_date_as_offset:
        return in_a_row(addresses, lengths, offset)

    if not info.media_creation_time.keys() >= set(addresses):
        raise InputError(f"{place} counts time from its videos' creation dates, and lacks those")
    media = [
        Medium(address, offset + info.media_creation_time[address], seconds)
        for address, seconds in zip(addresses, lengths, strict=True)
    ]
    return sorted(media, key=lambda medium: medium.start)
