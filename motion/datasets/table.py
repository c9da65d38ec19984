"""The clip table of a dataset or a benchmark, and the checks that come before any training."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from motion.core.clips import STORED, TEST, TRAIN, UNUSED, VAL, Clip, part, value_order
from motion.core.errors import InputError, a_few
from motion.core.spans import Placement

_DESCRIBED_CLASSES = 12
_DESCRIBED_VALUES = 10


@dataclass(frozen=True)
class ClipTable:
    """What every format yields, and everything downstream reads.

    Attributes:
        clips: Its rows.
        classes: Their labels, in the order in which models number them.
        notes: What was left out or assumed in reading, for summaries and error messages.
        rates: The frame rate of each video that an annotation tool counted frames at, by its id.
        placements: Where the times of some rows were found to lie in their footage.
    """

    clips: list[Clip]
    classes: list[str]
    notes: tuple[str, ...] = ()
    rates: Mapping[str, float] = field(default_factory=dict)
    placements: Mapping[str, Placement] = field(default_factory=dict)

    @classmethod
    def from_clips(cls, clips: Iterable[Clip]) -> Self:
        """Return a table of some clips in the order of their ids, with their labels as classes."""
        ordered = sort_by_id(clips)
        return cls(ordered, sorted({clip.label for clip in ordered}))

    @property
    def split_count(self) -> int:
        """The number of splits, which is the same for all clips."""
        return len(self.clips[0].splits) if self.clips else 0

    def missing(self) -> list[str]:
        """Return the ids of the clips whose footage has not been found."""
        return [clip.id for clip in self.clips if not clip.path]

    def attributes(self) -> dict[str, list[str]]:
        """Return each attribute's values, in order."""
        values: dict[str, set[str]] = {}
        for clip in self.clips:
            for name, value in clip.attributes.items():
                values.setdefault(name, set()).add(value)
        return {name: sorted(values[name], key=value_order) for name in sorted(values)}

    def with_notes(self, notes: Iterable[str]) -> Self:
        """Return the table with these notes after its own."""
        return replace(self, notes=(*self.notes, *notes))


def sort_by_id(clips: Iterable[Clip]) -> list[Clip]:
    """Return clips in the order of their ids."""
    return sorted(clips, key=lambda clip: clip.id)


def format_notes(notes: Iterable[str]) -> str:
    """Return notes as sentences, to end an error with."""
    return "".join(f" Note: {note}." for note in notes)


def check_found(table: ClipTable, max_missing: float) -> None:
    """Raise `InputError` if more than the share `max_missing` of the clips have no footage."""
    missing = table.missing()
    if len(missing) <= max_missing * len(table.clips):
        return
    deleted = {clip.video for clip in table.clips if clip.path == STORED}
    fix = "Correct `videos`"
    if any(clip.video in deleted for clip in table.clips if not clip.path):
        fix = (
            "The store has a deleted video's intervals only at the times that they had. Put the "
            "video back, or restore those times"
        )
    raise InputError(
        f"{len(missing):,} of {len(table.clips):,} listed clips were not found: {a_few(missing)}. "
        f"{fix}, or raise `max_missing` (now {max_missing:g}).{format_notes(table.notes)}"
    )


def check_split(
    table: ClipTable, name: str, split: int, side: str, *, needs_footage: bool = False
) -> None:
    """Raise `InputError` unless a split has clips on one side.

    Args:
        table: A benchmark's clips.
        name: The benchmark's name, for the message.
        split: The split's number, counted from 1.
        side: `TRAIN`, `VAL` or `TEST`.
        needs_footage: Whether the footage of at least one such clip must have been found.
    """
    if split > table.split_count:
        raise InputError(
            f"{name} has no split {split}. Give its table a `split` column, or view it through "
            "a benchmark with `folds`."
        )
    clips = part(table.clips, split, side)
    if not clips:
        raise InputError(f"{name}, split {split}, has no {side} clips.{format_notes(table.notes)}")
    if needs_footage and not any(clip.path for clip in clips):
        raise InputError(
            f"{name}, split {split}: none of its {len(clips):,} {side} clips was found, such as "
            f"{clips[0].id}.{format_notes(table.notes)}"
        )


def describe_table(table: ClipTable) -> list[str]:
    """Return lines that describe a table whose footage has been looked for."""
    missing = table.missing()
    found = f"found {len(table.clips) - len(missing):,}, missing {len(missing):,}"
    if missing:
        found += f": {a_few(missing)}"
    return [
        f"{len(table.clips):,} clips of {len(table.classes):,} classes",
        found,
        *_describe_splits(table),
        *_describe_classes(table),
        *_describe_attributes(table),
        *table.notes,
    ]


def _describe_splits(table: ClipTable) -> Iterable[str]:
    for index in range(table.split_count):
        counts = Counter(clip.splits[index] for clip in table.clips)
        sizes = [f"{counts[side]:,} {side}" for side in (TRAIN, VAL, TEST, UNUSED) if counts[side]]
        yield f"split {index + 1}: {', '.join(sizes)}"


def _describe_classes(table: ClipTable) -> Iterable[str]:
    n_found = Counter(clip.label for clip in table.clips if clip.path)
    sizes = [f"{label} {n_found[label]:,}" for label in table.classes]
    yield f"found by class: {a_few(sizes, _DESCRIBED_CLASSES)}"
    empty = [label for label in table.classes if not n_found[label]]
    if empty:
        yield f"{len(empty):,} classes have no clip: {a_few(empty)}"


def _describe_attributes(table: ClipTable) -> Iterable[str]:
    for name, values in table.attributes().items():
        n_unknown = sum(name not in clip.attributes for clip in table.clips)
        examples = a_few(values, _DESCRIBED_VALUES)
        yield f"attribute {name}: {examples}; unknown for {n_unknown:,} clips"
