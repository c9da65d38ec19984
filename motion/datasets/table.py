"""A dataset's or a benchmark's clips, and the checks that come before any training."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from motion.core.clips import TEST, TRAIN, UNUSED, VAL, Clip, part, value_order
from motion.core.errors import InputError, a_few

MOST_ROWS = 2_000_000


@dataclass(frozen=True)
class Table:
    """`notes` tell of anything left out in reading, for summaries and error messages.

    `rates` are the frame rates of the videos whose times were given in frames.
    """

    clips: list[Clip]
    classes: list[str]
    notes: tuple[str, ...] = ()
    rates: Mapping[str, float] = field(default_factory=dict)

    @property
    def split_count(self) -> int:
        return len(self.clips[0].splits) if self.clips else 0

    def attributes(self) -> dict[str, list[str]]:
        """Return each attribute's values, in order."""
        values: dict[str, set[str]] = {}
        for clip in self.clips:
            for name, value in clip.attributes.items():
                values.setdefault(name, set()).add(value)
        return {name: sorted(values[name], key=value_order) for name in sorted(values)}


class Entry(NamedTuple):
    """One line of a list: where it stands, and what it says of a clip."""

    file: object
    line: int
    name: str
    label: str
    split: int
    part: str


def merge(entries: Iterable[Entry], split_count: int) -> list[Clip]:
    """Join the lines of several lists into one row for each clip."""
    rows: dict[str, tuple[str, list[str]]] = {}
    for file, line, name, label, split, role in entries:
        known, parts = rows.setdefault(name, (label, [UNUSED] * split_count))
        if known != label:
            raise InputError(f"{file}, line {line}: {name} is {label!r} here, but also {known!r}")
        if parts[split - 1] not in (UNUSED, role):
            raise InputError(
                f"{file}, line {line}: {name} is in both the {parts[split - 1]} and {role} lists"
            )
        parts[split - 1] = role
    return [Clip(name, label, tuple(parts)) for name, (label, parts) in sorted(rows.items())]


def as_notes(notes: Iterable[str]) -> str:
    """Return notes as sentences, to end an error with."""
    return "".join(f" Note: {note}." for note in notes)


def check_found(table: Table, max_missing: float) -> None:
    """Stop if more than a share of the listed clips have no footage."""
    missing = [clip.id for clip in table.clips if not clip.path]
    if len(missing) > max_missing * len(table.clips):
        raise InputError(
            f"{len(missing):,} of {len(table.clips):,} listed clips were not found: "
            f"{a_few(missing)}. Correct `videos`, or raise `max_missing` (now {max_missing:g})."
            f"{as_notes(table.notes)}"
        )


def check_split(table: Table, name: str, split: int, side: str, *, footage: bool = False) -> None:
    """Stop unless a split has clips on this side, and with `footage`, unless one was found."""
    if split > table.split_count:
        raise InputError(
            f"{name} has no split {split}. Give its table a `split` column, or view it through "
            "a benchmark with `folds`."
        )
    clips = part(table.clips, split, side)
    if not clips:
        raise InputError(f"{name}, split {split}, has no {side} clips.{as_notes(table.notes)}")
    if footage and not any(clip.path for clip in clips):
        raise InputError(
            f"{name}, split {split}: none of its {len(clips):,} {side} clips was found, such as "
            f"{clips[0].id}.{as_notes(table.notes)}"
        )


def summary(table: Table) -> list[str]:
    """Describe a table whose footage has been looked for."""
    missing = [clip.id for clip in table.clips if not clip.path]
    lines = [
        f"{len(table.clips):,} clips of {len(table.classes):,} classes",
        f"found {len(table.clips) - len(missing):,}, missing {len(missing):,}"
        + (f": {a_few(missing)}" if missing else ""),
    ]
    for split in range(table.split_count):
        counts = Counter(clip.splits[split] for clip in table.clips)
        sizes = (f"{counts[p]:,} {p}" for p in (TRAIN, VAL, TEST, UNUSED) if counts[p])
        lines.append(f"split {split + 1}: {', '.join(sizes)}")
    found = Counter(clip.label for clip in table.clips if clip.path)
    lines.append("found by class: " + a_few((f"{c} {found[c]:,}" for c in table.classes), 12))
    if empty := [label for label in table.classes if not found[label]]:
        lines.append(f"{len(empty):,} classes have no clip: {a_few(empty)}")
    for name, values in table.attributes().items():
        unknown = sum(name not in clip.attributes for clip in table.clips)
        lines.append(f"attribute {name}: {a_few(values, 10)}; unknown for {unknown:,} clips")
    return [*lines, *table.notes]
