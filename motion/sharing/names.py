"""What an export calls its clips, its views and its people, and the key that leads back."""

import random
import secrets
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from motion.core.clips import Clip
from motion.core.files import write_secret
from motion.sharing.choice import Choice
from motion.store.manifest import OWN_VIEW, ClipRow, SideTable


class Names:
    """The names under which some clips leave. New ones are drawn afresh for each export.

    Attributes:
        ids: Each clip's id in the export, by its id in the store.
    """

    def __init__(self, clips: Sequence[Clip], choice: Choice) -> None:
        self._clips = clips
        self._choice = choice
        self.ids = _new_ids(clips) if choice.new_ids else {clip.id: clip.id for clip in clips}
        self._pseudonyms: dict[str, dict[str, str]] = {
            column: defaultdict(_pseudonym) for column in choice.pseudonymise
        }

    def tables(self, tables: dict[str, SideTable]) -> dict[str, SideTable]:
        """Return a store's tables as they leave: these clips, and only their classes."""
        narrowed = {view: self._table(table) for view, table in tables.items()}
        return _renamed_views(narrowed.values()) if self._choice.new_ids else narrowed

    def write_key(self, path: Path) -> None:
        """Each clip has a row: its new and old id, and the same for each pseudonymised column."""
        columns = ["id", *self._pseudonyms]
        rows = [[heading for column in columns for heading in (column, f"original_{column}")]]
        for clip in self._clips:
            row = [self.ids[clip.id], clip.id]
            for column, pseudonyms in self._pseudonyms.items():
                value = clip.attributes.get(column)
                row += ["", ""] if value is None else [pseudonyms[value], value]
            rows.append(row)
        write_secret(path, rows)

    def _table(self, table: SideTable) -> SideTable:
        rows = {
            self.ids[name]: self._row(self.ids[name], row)
            for name, row in table.clips.items()
            if name in self.ids
        }
        labels = {row.label for row in rows.values()}
        # A store has its classes in the order in which they were added.
        classes = sorted(table.classes) if self._choice.new_ids else table.classes
        return SideTable(
            classes=[label for label in classes if label in labels],
            clips=dict(sorted(rows.items())),
        )

    def _row(self, new_id: str, row: ClipRow) -> ClipRow:
        attributes = {}
        for column, value in sorted(row.attributes.items()):
            if column in self._pseudonyms:
                attributes[column] = self._pseudonyms[column][value]
            elif self._choice.leaves_unchanged(column):
                attributes[column] = value
        if not self._choice.new_ids:
            return row._replace(attributes=attributes)
        # A start marks a segment for `Clip.video`. From 0 to the end says only that it lies
        # somewhere in its video, so no reader can take two segments to be apart in time.
        start = 0.0 if "@" in new_id else None
        return row._replace(attributes=attributes, start=start, end=None)


def _new_ids(clips: Sequence[Clip]) -> dict[str, str]:
    """Draw a name for each video. Its segments add a number to that, in random order."""
    videos = defaultdict[str, list[str]](list)
    for clip in clips:
        videos[clip.video].append(clip.id)
    ids = {}
    for segments in videos.values():
        video = secrets.token_hex(12)
        random.SystemRandom().shuffle(segments)
        for number, segment in enumerate(segments, 1):
            ids[segment] = f"{video}@{number}" if len(segments) > 1 else video
    return ids


def _pseudonym() -> str:
    """None looks like a number."""
    return f"x{secrets.token_hex(6)}"


def _renamed_views(tables: Iterable[SideTable]) -> dict[str, SideTable]:
    """A view is named after a lab's study. The largest gets the name that studies look for."""
    distinct: list[SideTable] = []
    for table in sorted(tables, key=lambda table: -len(table.clips)):
        if table.clips and table not in distinct:
            distinct.append(table)
    names = [OWN_VIEW, *(f"view{number}" for number in range(2, len(distinct) + 1))]
    return dict(zip(names, distinct, strict=True))
