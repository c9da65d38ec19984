"""Read the observations in BORIS's exports of tabular events and of aggregated events."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

from motion.core.errors import InputError, a_few
from motion.datasets.annotations.boris.observation import (
    NO_SUBJECT,
    POINT,
    START,
    STOP,
    Behavior,
    Bout,
    Event,
    Medium,
    Observation,
    in_a_row,
    pair_events,
)
from motion.datasets.annotations.boris.sheets import EventRow, read_event_rows
from motion.datasets.annotations.intervals import read_seconds
from motion.datasets.annotations.videos import VideoFinder, is_audio, media_name

# By so many seconds, BORIS and we may disagree about a video's length.
LENGTH_TOLERANCE = 1.0
_NO_VIDEO = ("", "NA", "LIVE", "Not found")
_PLAYER = re.compile(r"\|?\s*player #\d+:\s*", re.IGNORECASE)
_ADVICE = "Name the project, or export again with BORIS 8 or later."


def read_export(
    file: Path, finder: VideoFinder, known: Collection[tuple[str, str]]
) -> Iterator[Observation]:
    """Yield the observations of an export.

    Args:
        file: Text or a workbook, in the layout of any version of BORIS.
        finder: For the lengths of videos, which old exports do not give.
        known: The observations to pass over, each as its id and the `media_name` of a video.
    """
    rows_by_observation = defaultdict(list)
    for row in read_event_rows(file):
        rows_by_observation[row.cells["observation"], row.cells["source"]].append(row)
    for (name, _), rows in rows_by_observation.items():
        addresses = _listed_videos(rows[0]) or _videos_of_events(file, rows)
        if any((name, media_name(address)) in known for address in addresses):
            continue
        if all(map(is_audio, addresses)):
            yield Observation(file, name, media=[], bouts=[], variables={})
            continue
        media = _read_media(file, rows, addresses, finder)
        # A column that someone has added may differ from row to row, and is then no variable.
        variables = {
            label: value
            for label, value in rows[0].variables.items()
            if all(row.variables.get(label) == value for row in rows)
        }
        yield Observation(file, name, media, _read_bouts(file, rows), variables)


def _read_time(file: Path, row: EventRow, column: str) -> float:
    return read_seconds(row.cells[column], column, f"{file}, {row.position}")


def _read_start(file: Path, row: EventRow) -> float:
    return _read_time(file, row, "start" if _is_aggregated(row) else "time")


def _is_aggregated(row: EventRow) -> bool:
    return "start" in row.cells


def _read_bouts(file: Path, rows: list[EventRow]) -> list[Bout]:
    bouts = []
    events = []
    for row in rows:
        cells = row.cells
        place = f"{file}, {row.position}"
        behavior = Behavior(
            subject="" if cells["subject"] == NO_SUBJECT else cells["subject"],
            code=cells["behavior"],
            modifiers=cells["modifiers"],
            category="" if cells["category"] == "Not defined" else cells["category"],
        )
        if not behavior.code:
            raise InputError(f"{place}: the behavior is empty")
        start = _read_start(file, row)
        status = cells["status"].upper()
        if status == POINT:
            bouts.append(Bout(row.position, behavior, start, start))
        elif _is_aggregated(row):
            bouts.append(Bout(row.position, behavior, start, _read_time(file, row, "stop")))
        elif status in (START, STOP):
            events.append(Event(row.position, behavior, start, status))
        else:
            raise InputError(f"{place}: the status is {status!r}, not START, STOP or POINT")
    return bouts + pair_events(file, events)


def _listed_videos(row: EventRow) -> list[str]:
    """Return the first player's videos. A source reads `player #1:a.mp4;b.mp4|player #2:c.mp4`."""
    source = row.cells["source"]
    is_of_media = not row.cells["type"] or row.cells["type"].lower().startswith("media")
    if source in _NO_VIDEO or not is_of_media:
        return []
    first_player = next(filter(None, _PLAYER.split(source)), "")
    return [address.strip() for address in first_player.split(";")]


def _videos_of_events(file: Path, rows: list[EventRow]) -> list[str]:
    """Return the videos that have events, in the order in which they were played."""
    with_video = [row for row in rows if row.cells["video"] not in _NO_VIDEO]
    in_order = sorted(with_video, key=lambda row: _read_start(file, row))
    return list(dict.fromkeys(row.cells["video"] for row in in_order))


def _read_media(
    file: Path, rows: list[EventRow], addresses: list[str], finder: VideoFinder
) -> list[Medium]:
    first = rows[0]
    place = f"{file}, {first.position}"
    offset = _read_time(file, first, "offset") if first.cells["offset"] not in _NO_VIDEO else 0
    stated = first.cells["lengths"].partition("|")[0].split(";")
    if len(stated) == len(addresses) and not set(stated) & set(_NO_VIDEO):
        lengths = [read_seconds(cell, "media duration", place) for cell in stated]
        return in_a_row(addresses, lengths, offset)

    total = _read_time(file, first, "total") if first.cells["total"] not in _NO_VIDEO else None
    is_complete = bool(_listed_videos(first))
    if len(addresses) == 1 and (is_complete or total is None):
        return [Medium(addresses[0], offset, total)]
    videos = [finder.find(file, [address]) for address in addresses]
    measured = [finder.length(video) for video in videos]
    if measured == [None]:
        return [Medium(addresses[0], offset, total)]
    if None in measured:
        unread = [video.name for video in videos if finder.length(video) is None]
        raise InputError(
            f"{place}: this observation plays several videos in a row, and their lengths are not "
            f"in the export, nor can they be read from {a_few(unread)}. {_ADVICE}"
        )
    lengths = _fit_to_total([seconds or 0 for seconds in measured], total, place)
    media = in_a_row(addresses, lengths, offset)
    if not is_complete:
        _check_videos_of_events(file, rows, media)
    return media


def _fit_to_total(lengths: list[float], total: float | None, place: str) -> list[float]:
    """Return videos' lengths as BORIS had them, which is often a frame shorter than we find."""
    if total is None:
        return lengths
    excess = (sum(lengths) - total) / len(lengths)
    if abs(excess) <= LENGTH_TOLERANCE:
        return [round(seconds - excess, 3) for seconds in lengths]
    if len(lengths) == 1 and excess > 0:  # no other video can have come before it
        return [total]
    raise InputError(
        f"{place}: this observation lasts {total:g} s, and the videos that it names last "
        f"{sum(lengths):g} s, so it is unknown when each of them began. {_ADVICE}"
    )


def _check_videos_of_events(file: Path, rows: list[EventRow], media: list[Medium]) -> None:
    starts = {medium.address: medium.start for medium in media}
    for row in rows:
        video = row.cells["video"]
        if video in starts and _read_start(file, row) < starts[video] - LENGTH_TOLERANCE:
            raise InputError(
                f"{file}, {row.position}: this event is in {video}, but the observation's earlier "
                f"videos last until {starts[video]:g} s. {_ADVICE}"
            )
