"""Make a store's side tables. They say which clips may leave in an export."""

import sys
from collections.abc import Sequence

from motion.core.clips import UNUSED, Clip
from motion.store.manifest import ClipRow, SideTable


def side_table(classes: list[str], clips: Sequence[Clip]) -> SideTable:
    rows = {c.id: ClipRow(c.label, c.splits, dict(c.attributes), c.start, c.end) for c in clips}  # type: ignore[arg-type]
    return SideTable.model_construct(classes=classes, clips=rows)


def joined(old: SideTable, new: SideTable) -> SideTable:
    """Return the rows of both. A table's clips are unused in the splits that it lacks."""
    rows = dict(sorted((old.clips | new.clips).items()))
    most = max((len(row.splits) for row in rows.values()), default=0)
    if short := [name for name, row in rows.items() if len(row.splits) < most]:
        print(
            f"warning: {len(short):,} clip(s) lack a split that the others have, and are unused "
            "in it. Give both tables the same split columns.",
            file=sys.stderr,
        )
    for name in short:
        rows[name] = rows[name]._replace(splits=(*rows[name].splits, *[UNUSED] * most)[:most])  # type: ignore[arg-type]
    used = {*new.classes, *(row.label for row in rows.values())}
    first = old.classes if old.clips else []
    classes = [name for name in dict.fromkeys([*first, *new.classes]) if name in used]
    return SideTable.model_construct(classes=classes, clips=rows)
