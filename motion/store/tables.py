"""Keep a store's side tables up to date. They say which clips may leave in an export."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from motion.clips import UNUSED, Clip
from motion.store.manifest import OWN_VIEW, UNLISTED, ClipRow, Manifest, SideTable
from motion.store.metadata import lock, publish_stream, publish_table
from motion.store.reader import read_contents, read_side_table
from motion.store.writer import read_state


def write_side_table(
    store: Path, view: str, classes: list[str], clips: Sequence[Clip], add: bool = False
) -> None:
    rows = {c.id: ClipRow(c.label, c.splits, dict(c.attributes), c.start, c.end) for c in clips}  # type: ignore[arg-type]
    table = SideTable.model_construct(classes=classes, clips=rows)
    with lock(store):
        if add and view in read_contents(store).tables:
            table = _joined(read_side_table(store, view), table)
        publish_table(store, view, table)


def listed_ids(store: Path, states: Iterable[Manifest]) -> set[str]:
    """Return the clips of some streams, and those of the table that `motion extract` wrote."""
    own = read_side_table(store, OWN_VIEW).clips if OWN_VIEW in read_contents(store).tables else {}
    return set(own).union(*(state.rows for state in states))


def unlist_all_but(store: Path, ids: set[str]) -> None:
    """Take the clips that have left a dataset out of every stream and view, however old."""
    with lock(store, rgb=read_contents(store).holds == "rgb"):
        contents = read_contents(store)
        states = {stream: read_state(store, name) for name, stream in contents.streams.items()}
        if not (gone := {name for x in states.values() for name in [*x.rows, *x.skipped]} - ids):
            return
        (store / UNLISTED).touch()
        for view in contents.tables:
            publish_table(store, view, read_side_table(store, view).without(gone))
        for stream, state in states.items():
            state.rows = {name: row for name, row in state.rows.items() if name in ids}
            state.skipped = {name: why for name, why in state.skipped.items() if name in ids}
            publish_stream(store, stream, state)


def _joined(old: SideTable, new: SideTable) -> SideTable:
    """Where one table has fewer splits, its clips are unused in the others."""
    rows = dict(sorted((old.clips | new.clips).items()))
    most = max(len(row.splits) for row in rows.values())
    if short := [name for name, row in rows.items() if len(row.splits) < most]:
        print(
            f"warning: {len(short):,} clip(s) lack a split that the others have, and are unused "
            "in it. Give both tables the same split columns.",
            file=sys.stderr,
        )
    for name in short:
        rows[name] = rows[name]._replace(splits=(*rows[name].splits, *[UNUSED] * most)[:most])  # type: ignore[arg-type]
    classes = list(dict.fromkeys([*old.classes, *new.classes]))
    return SideTable.model_construct(classes=classes, clips=rows)
