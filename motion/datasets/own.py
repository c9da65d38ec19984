"""Read a lab's own dataset: class folders, or a table of clips."""

import os
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from motion.core.clips import TEST, TRAIN, UNUSED, VAL, Clip, segment_id
from motion.core.errors import ClipError, InputError, a_few
from motion.datasets.deleted import deleted_videos
from motion.datasets.footage import only_path, scan
from motion.datasets.names import clip_name, match
from motion.datasets.spreadsheet import column_name, read_rows
from motion.datasets.table import Table
from motion.datasets.times import TimeColumns
from motion.datasets.values import AttributeValues
from motion.store.holdings import Holdings
from motion.store.manifest import ClipRow
from motion.store.sources import Sources

_COLUMNS = ("path", "label", "split")
_PARTS = {
    **dict.fromkeys(["train", "training"], TRAIN),
    **dict.fromkeys(["val", "valid", "validation"], VAL),
    **dict.fromkeys(["test", "testing"], TEST),
    "unused": UNUSED,
}


def read_folders(root: Path, held: Holdings | None = None) -> Table:
    """Read `root/label/clip`, or `root/train/label/clip` and `root/test/label/clip`.

    The clips that a store has `held` stay clips of the folder when their videos are deleted.
    """
    left_out: list[str] = []
    found = scan(root, left_out) if root.is_dir() or not held else {}
    found |= {name: [""] for name in (deleted_videos(found, held) if held else [])}
    if not found:
        raise InputError(f"{root} holds no videos")
    by_split = all(name.split("/")[0].lower() in _PARTS and "/" in name for name in found)
    clips, spellings = [], _Spellings()
    for name, paths in found.items():
        folders = name.split("/")[:-1]
        splits = (_PARTS[folders.pop(0).lower()],) if by_split else ()
        label = unicodedata.normalize("NFC", folders[0]) if folders else ""
        clips.append(Clip(name, label, splits, path=only_path(name, paths)))
        spellings.add("label", label, paths[0] or name)
    names = a_few(os.path.relpath(path, root) for path in left_out)
    note = f"{len(left_out):,} file(s) were taken for previews or annotations, not clips: {names}"
    return _table(clips, [note] if left_out else [])


def read_table(
    table: Path, root: Path, keep: Collection[str] = (), held: Holdings | None = None
) -> Table:
    """Read a `clips.csv` whose paths are under `root`. Values in `keep` stay as written.

    A store that has `held` the clips knows the frame rates of videos that have been deleted.
    """
    rows = list(read_rows(table, ["path", "label"]))
    if not rows:
        raise InputError(f"{table} lists no clips")
    located = _locate({row["path"] for _, row in rows}, root)
    clips: dict[str, tuple[int, Clip]] = {}
    videos: dict[str, tuple[int, str]] = {}
    sides: dict[str, tuple[int, str]] = {}
    spellings, values, rates = _Spellings(), AttributeValues(keep), _Rates(held)
    times = TimeColumns([row for _, row in rows])
    hint = "" if times.headings else ". For segments, head their times `start` and `end`"
    for line, row in rows:
        try:
            video, path = located[row["path"]]
            clip = _clip(row, video, path, times, values, partial(rates.of, video, path))
            first, other = videos.setdefault(video, (line, path))
            if other != path:
                raise ValueError(f"this file and line {first}'s would both be the clip {video}")
            if (first := clips.setdefault(clip.id, (line, clip))[0]) != line:
                raise ValueError(f"{clip.id} is already listed on line {first}{hint}")
            if clip.splits and clip.splits[0] != UNUSED:
                first, side = sides.setdefault(
                    os.path.realpath(path) if path else video, (line, clip.splits[0])
                )
                if side != clip.splits[0]:
                    raise ValueError(
                        f"{video} is in {clip.splits[0]} here and in {side} on line {first}. "
                        "One video's segments must stay on one side."
                    )
        except ValueError as error:
            raise InputError(f"{table}, line {line}: {error}") from None
        for column, value in [("label", clip.label), *clip.attributes.items()]:
            spellings.add(column, value, f"{table}, line {line}")
    listed = _table([clip for _, clip in clips.values()], [*times.notes, *values.notes()])
    return replace(listed, rates=rates.known)


def check_spellings(clips: Iterable[Clip], rows: Iterable[ClipRow], store: Path) -> None:
    """Refuse a label or a value that a store's `rows` have only in another case or spacing."""
    stored = {pair for row in rows for pair in [("label", row.label), *row.attributes.items()]}
    spelt = {(column, column_name(value)): value for column, value in stored}
    pairs = {pair for clip in clips for pair in [("label", clip.label), *clip.attributes.items()]}
    for column, value in sorted(pairs - stored):
        if other := spelt.get((column, column_name(value))):
            raise InputError(
                f"the {column} {value!r} is spelt {other!r} in {store}. "
                "Spell them alike if they are the same, and clearly apart if not."
            )


class _Spellings:
    """Refuses values that differ only in letter case or spacing, and so may be one or two."""

    def __init__(self) -> None:
        self._seen: dict[tuple[str, str], tuple[str, str]] = {}

    def add(self, column: str, value: str, where: str) -> None:
        other, there = self._seen.setdefault((column, column_name(value)), (value, where))
        if other != value:
            raise InputError(
                f"{where}: the {column} {value!r} is spelt {other!r} at {there}. "
                "Spell them alike if they are the same, and clearly apart if not."
            )


def _table(clips: list[Clip], notes: list[str]) -> Table:
    classes = sorted({clip.label for clip in clips})
    return Table(sorted(clips, key=lambda clip: clip.id), classes, tuple(notes))


def _clip(
    row: dict[str, str],
    video: str,
    path: str,
    times: TimeColumns,
    values: AttributeValues,
    rate: Callable[[], float],
) -> Clip:
    for column in ("path", "label"):
        if not row[column]:
            raise ValueError(f"the {column} is empty")
    for column, value in row.items():
        if re.search(r"[\x00-\x08\x0e-\x1f\x7f]", value):
            raise ValueError(f"the {column} {value!r} holds an invisible control character")
    start, end = times.span(row, rate)
    if "split" in row and row["split"].lower() not in _PARTS:
        raise ValueError(f"the split is {row['split']!r}, not train, val, test or unused")
    splits = (_PARTS[row["split"].lower()],) if "split" in row else ()
    cells = {key: unicodedata.normalize("NFC", value) for key, value in row.items()}
    taken = (*_COLUMNS, *times.headings)
    attributes = values.of({key: value for key, value in cells.items() if key not in taken})
    return Clip(segment_id(video, start, end), cells["label"], splits, attributes, path, start, end)


class _Rates:
    """The frame rates of videos: what each one states, or else what it stated when extracted."""

    def __init__(self, held: Holdings | None) -> None:
        self.known: dict[str, float] = {}
        self._recorded = cache(lambda: Sources.read(held.store) if held else Sources())

    def of(self, video: str, path: str) -> float:
        if video not in self.known:
            recorded = None if path else self._recorded().rate_of(video)
            self.known[video] = recorded or _stated_rate(path)
        return self.known[video]


def _stated_rate(path: str) -> float:
    from motion.video.ffmpeg.videos import video_rate

    try:
        return video_rate(path)
    except ClipError as error:
        raise ValueError(
            f"its times count frames, which needs the video's rate, but {error}. "
            "Give seconds, and any `source_fps`."
        ) from None


def _locate(spellings: set[str], root: Path) -> dict[str, tuple[str, str]]:
    """Map each path as written to its video's id and its path, which is empty if it is missing."""
    full = {s: os.path.abspath(root / s.replace("\\", "/")) for s in spellings}
    # Paths that leave the root move it up, so that no id is absolute.
    top = os.path.commonpath([os.path.abspath(root), *full.values()])
    located = {}
    for spelling, path in full.items():
        name = os.path.relpath(path, top)
        if os.path.exists(path):
            located[spelling] = (name if os.path.isdir(path) else os.path.splitext(name)[0], path)
        else:
            located[spelling] = (clip_name(name), "")
    lost = {name for name, path in located.values() if not path}
    if lost and top == os.path.abspath(root) and root.is_dir():
        found = scan(Path(top))
        pairs = match(lost, found, any_folder=False)
        for spelling, (name, path) in located.items():
            if not path and name in pairs:
                located[spelling] = (pairs[name], only_path(name, found[pairs[name]]))
    return located
