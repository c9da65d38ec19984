"""A view's side table: its clips' labels, splits and attributes.

No manifest covers a table, so labels can be corrected. Only the clips that some table lists may
leave in an export.
"""

from collections.abc import Container, Sequence
from typing import Literal, NamedTuple, Self, cast

from pydantic import BaseModel, ValidationError, model_validator

from motion.core.clips import UNUSED, Clip
from motion.core.errors import InputError
from motion.core.messages import log

OWN_VIEW = "clips"  # the one that `motion extract` writes

Splits = tuple[Literal["train", "val", "test", "unused"], ...]


class ClipRow(NamedTuple):
    """What a side table says of a clip. The fields mean what those of a `Clip` do."""

    label: str
    splits: Splits
    attributes: dict[str, str]
    start: float | None
    end: float | None


class SideTable(BaseModel):
    """A view's classes, and each of its clips' rows by id."""

    classes: list[str]
    clips: dict[str, ClipRow]

    @model_validator(mode="after")
    def _check_rows(self) -> Self:
        split_counts = {len(row.splits) for row in self.clips.values()}
        labels = {row.label for row in self.clips.values()}
        if len(split_counts) > 1 or not labels.issubset(self.classes):
            raise ValueError("its rows disagree with its classes, or with one another")
        return self

    def without(self, ids: Container[str]) -> "SideTable":
        """Return the table without these clips. Its classes stay."""
        clips = {clip_id: row for clip_id, row in self.clips.items() if clip_id not in ids}
        return SideTable.model_construct(classes=self.classes, clips=clips)


def parse_side_table(data: bytes, path: object) -> SideTable:
    """Parse a side table, or raise an `InputError` that names its `path`."""
    try:
        return SideTable.model_validate_json(data)
    except ValidationError:
        raise InputError(f"{path} is damaged. Pull or extract again.") from None


def side_table(classes: list[str], clips: Sequence[Clip]) -> SideTable:
    """Make the side table of some clips. It holds no path and no fingerprint."""
    rows = {}
    for clip in clips:
        splits = cast(Splits, clip.splits)
        rows[clip.id] = ClipRow(clip.label, splits, dict(clip.attributes), clip.start, clip.end)
    return SideTable.model_construct(classes=classes, clips=rows)


def join_tables(old: SideTable, new: SideTable) -> SideTable:
    """Return the rows of both tables, sorted by id. A clip that is in both has its `new` row.

    A table's clips are unused in the splits that only the other has. The `old` classes keep their
    order, but those go that neither a clip nor the `new` table has.
    """
    rows = dict(sorted((old.clips | new.clips).items()))
    n_splits = max((len(row.splits) for row in rows.values()), default=0)
    lacking = {clip_id: row for clip_id, row in rows.items() if len(row.splits) < n_splits}
    if lacking:
        log.warning(
            f"{len(lacking):,} clip(s) lack a split that the others have, and are unused in it. "
            "Give both tables the same split columns."
        )
    for clip_id, row in lacking.items():
        padding = (UNUSED,) * (n_splits - len(row.splits))
        rows[clip_id] = row._replace(splits=cast(Splits, row.splits + padding))

    labels = {row.label for row in rows.values()}
    used = labels.union(new.classes)
    old_classes = old.classes if old.clips else []
    classes = [name for name in dict.fromkeys([*old_classes, *new.classes]) if name in used]
    return SideTable.model_construct(classes=classes, clips=rows)
