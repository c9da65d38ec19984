"""Read ELAN's export as tab-delimited text, of one document or of several."""

import csv
import re
from collections.abc import Iterator
from functools import cache
from itertools import dropwhile
from pathlib import Path
from statistics import median
from typing import NamedTuple

from motion.core.errors import InputError
from motion.core.files import read_text
from motion.datasets.annotations.elan.columns import (
    MILLISECONDS,
    Columns,
    infer_columns,
    is_number,
    read_header,
    read_time,
)
from motion.datasets.annotations.elan.document import url_paths
from motion.datasets.annotations.files import DELIMITERS, TEXT_SUFFIXES, has_suffix, read_head
from motion.datasets.annotations.intervals import Interval
from motion.datasets.annotations.videos import VideoFinder, is_audio, is_video

UNNAMED_TIER = "default"  # as ELAN calls a new document's tier
_RECOGNISED_BY_LINES = 100
_HEADER_WITHIN_ROWS = 10
_MIN_USUAL_MILLISECONDS = 40
_MEDIA_LINE = re.compile(r'"?#(.+?) -- offset: (-?\d+)')


class _Export(NamedTuple):
    """An export's text, taken apart.

    Attributes:
        media: The offset of each media file that it names above its rows, by its URL.
        rows: The cells of each annotation's row, by its line.
        columns: What those cells are.
        is_unmistakable: Whether another program's list of numbers could not look like this.
    """

    media: dict[str, int]
    rows: dict[int, list[str]]
    columns: Columns
    is_unmistakable: bool


def is_export(file: Path, *, strict: bool) -> bool:
    """Tell whether a file could be an export. With `strict`, it must be unmistakable."""
    if not has_suffix(file, TEXT_SUFFIXES):
        return False
    top = read_head(file).split("\n")[:_RECOGNISED_BY_LINES]
    export = _take_apart(top)
    return export is not None and (export.is_unmistakable or not strict)


def read_export(file: Path, finder: VideoFinder) -> Iterator[Interval]:
    """Yield the annotations of an export.

    Its video is the one that it names. Most exports name none, and go with the video that has
    their own name, or their document's.
    """
    export = _take_apart(read_text(file).split("\n"))
    if export is None:
        raise InputError(
            f"{file} is neither an ELAN document nor its export as tab-delimited text, with the "
            "begin time and the end time of each annotation"
        )

    @cache
    def find_video(document: str) -> Path:
        if document:
            return finder.find(file, [document[: -len(".eaf")]])
        return finder.find(file, _own_addresses(file, export.media))

    columns = export.columns
    _refuse_whole_seconds(file, export)
    for line, row in export.rows.items():
        place = f"{file}, line {line}"
        cells = row + [""] * (max(columns.end, *columns.values) + 1 - len(row))
        start = read_time(cells[columns.begin], columns.form, "begin time", place)
        end = read_time(cells[columns.end], columns.form, "end time", place)
        if columns.ends_by_duration:
            end += start
        row_tier, person, *_ = [*cells[: columns.n_names], "", ""]
        documents = [cell for cell in cells[min(columns.values) + 1 :] if cell.endswith(".eaf")]
        video = find_video(documents[-1] if documents else "")
        for index, column_tier in columns.values.items():
            if column_tier and not cells[index]:
                continue  # the row is another tier's
            tier = column_tier or row_tier or UNNAMED_TIER
            yield Interval(
                file, f"line {line}", video, start, end, cells[index], tier, person, {"tier": tier}
            )


def _refuse_whole_seconds(file: Path, export: _Export) -> None:
    """A spreadsheet saves `5.0` as `5`, which an export with no header means as milliseconds."""
    columns = export.columns
    if columns.form != MILLISECONDS or columns.ends_by_duration:
        return
    times = [row[columns.begin : columns.end + 1] for row in export.rows.values()]
    lengths = [int(row[-1]) - int(row[0]) for row in times if "".join(row).isdecimal() and all(row)]
    if lengths and median(lengths) < _MIN_USUAL_MILLISECONDS:
        raise InputError(
            f"{file} has whole numbers for times, which ELAN writes for milliseconds, but its "
            "annotations would then be shorter than a frame. Write seconds with a decimal point."
        )


def _own_addresses(file: Path, media: dict[str, int]) -> list[str]:
    if any(media.values()):
        raise InputError(
            f"{file} has a video with an offset, and does not say whether its times include that. "
            "Name the .eaf file instead."
        )
    videos = [url for url in media if not is_audio(url)]
    if videos:
        return url_paths(videos[0])
    sounds = [path for url in media for path in url_paths(url)]
    return [*sounds, file.stem.removesuffix(".eaf")]


def _take_apart(text_lines: list[str]) -> _Export | None:
    media = {}
    lines = {}
    for number, line in enumerate(text_lines, 1):
        medium = _MEDIA_LINE.match(line)
        if medium:
            media[medium[1]] = int(medium[2])
        else:
            lines[number] = line
    for delimiter in DELIMITERS:
        split = {number: _split(line, delimiter) for number, line in lines.items()}
        rows = {number: row for number, row in split.items() if any(row)}
        top = list(rows.items())[:_HEADER_WITHIN_ROWS]
        for header_line, header in top:
            columns = read_header(header)
            if columns and columns.values:
                body = {n: row for n, row in rows.items() if n > header_line and row != header}
                return _Export(media, body, columns, is_unmistakable=True)
        rows = dict(dropwhile(lambda item: _is_title(item[1]), rows.items()))
        columns = infer_columns(list(rows.values()))
        if columns:
            first = next(iter(rows.values()))
            if is_video(first[0]):  # it is a clip table that lacks its header
                return None
            names_a_tier = columns.n_names > 0 and not is_number(first[0])
            has_words = not all(map(is_number, filter(None, first[min(columns.values) :])))
            is_unmistakable = bool(media) or (names_a_tier and (has_words or delimiter == "\t"))
            return _Export(media, rows, columns, is_unmistakable)
    return None


def _is_title(row: list[str]) -> bool:
    """Tell a line such as `Exported by: Ann` from an annotation, and from a table's header."""
    filled = list(filter(None, row))
    return len(filled) <= 2 and sum(map(is_number, filled)) < 2


def _split(line: str, delimiter: str) -> list[str]:
    """A row is one line. ELAN quotes no cell between tabs, so a quotation mark may be just text."""
    try:
        cells = next(csv.reader([line], delimiter=delimiter, strict=True), [])
    except csv.Error:
        cells = line.split(delimiter)
    return [cell.strip() for cell in cells]
