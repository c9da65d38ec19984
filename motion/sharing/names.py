"""What an export calls its clips, its views and its people, and the key that leads back."""

import random
import secrets
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from motion.core.clips import Clip
from motion.core.files import write_secret
from motion.sharing.options import ExportOptions
from motion.store.format.tables import OWN_VIEW, ClipRow, SideTable

VIDEO_NAME_BYTES = 12
PSEUDONYM_BYTES = 6


class ExportNames:
    """The names under which some clips leave. New ones are drawn afresh for each export.

    Attributes:
        ids: Each clip's id in the export, by its id in the store.
    """

    def __init__(self, clips: Sequence[Clip], options: ExportOptions) -> None:
        self._clips = clips
        self._options = options
        self.ids = {clip.id: clip.id for clip in clips}
        self._segments: set[str] = set()  # the old ids of the clips that leave as segments
        if options.new_ids:
            self._draw_ids()
        self._pseudonyms: dict[str, dict[str, str]] = {
            column: defaultdict(_draw_pseudonym) for column in options.pseudonymise
        }

    def rename_tables(self, tables: dict[str, SideTable]) -> dict[str, SideTable]:
        """Return a store's tables as they leave, by view: these clips, and only their classes."""
        renamed = {view: self._rename_table(table) for view, table in tables.items()}
        return _rename_views(renamed.values()) if self._options.new_ids else renamed

    def write_key(self, path: Path) -> None:
        """Write a CSV of each clip's new and old id, and the same for each pseudonymised column."""
        header = []
        for column in ["id", *self._pseudonyms]:
            header += [column, f"original_{column}"]
        rows = [header]
        for clip in self._clips:
            row = [self.ids[clip.id], clip.id]
            for column, pseudonyms in self._pseudonyms.items():
                value = clip.attributes.get(column)
                row += ["", ""] if value is None else [pseudonyms[value], value]
            rows.append(row)
        write_secret(path, rows)

    def _draw_ids(self) -> None:
        """Draw a name for each video. Its segments add a number to that, in random order."""
        ids_by_video = defaultdict[str, list[str]](list)
        for clip in self._clips:
            ids_by_video[clip.video].append(clip.id)
        for old_ids in ids_by_video.values():
            video = secrets.token_hex(VIDEO_NAME_BYTES)
            if len(old_ids) == 1:
                self.ids[old_ids[0]] = video
                continue
            random.SystemRandom().shuffle(old_ids)
            for number, old_id in enumerate(old_ids, 1):
                self.ids[old_id] = f"{video}@{number}"
            self._segments.update(old_ids)

    def _rename_table(self, table: SideTable) -> SideTable:
        rows = {}
        for old_id, row in table.clips.items():
            if old_id in self.ids:
                rows[self.ids[old_id]] = self._rename_row(old_id, row)
        labels = {row.label for row in rows.values()}
        # A store has its classes in the order in which they were added.
        classes = sorted(table.classes) if self._options.new_ids else table.classes
        return SideTable(
            classes=[label for label in classes if label in labels],
            clips=dict(sorted(rows.items())),
        )

    def _rename_row(self, old_id: str, row: ClipRow) -> ClipRow:
        attributes = {}
        for column, value in sorted(row.attributes.items()):
            if column in self._pseudonyms:
                attributes[column] = self._pseudonyms[column][value]
            elif self._options.leaves_unchanged(column):
                attributes[column] = value
        if not self._options.new_ids:
            return row._replace(attributes=attributes)
        # A start marks a segment for `Clip.video`. From 0 to the end says only that it lies
        # somewhere in its video, so no reader can take two segments to be apart in time.
        start = 0.0 if old_id in self._segments else None
        return row._replace(attributes=attributes, start=start, end=None)


def _draw_pseudonym() -> str:
    """Return a random name that starts with a letter, so that none looks like a number."""
    return f"x{secrets.token_hex(PSEUDONYM_BYTES)}"


def _rename_views(tables: Iterable[SideTable]) -> dict[str, SideTable]:
    """Give the distinct tables neutral names, since a view is named after a lab's study.

    The largest gets the name that studies look for.
    """
    distinct: list[SideTable] = []
    for table in sorted(tables, key=lambda table: -len(table.clips)):
        if table.clips and table not in distinct:
            distinct.append(table)
    largest, *others = distinct
    views = {OWN_VIEW: largest}
    for number, table in enumerate(others, 2):
        views[f"view{number}"] = table
    return views
