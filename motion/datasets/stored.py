"""A dataset of which there is only a store."""

from dataclasses import replace

from motion.core.clips import Clip
from motion.core.errors import InputError
from motion.datasets.names import match
from motion.datasets.table import Table
from motion.store.reader import StreamReader, chosen_streams, read_contents, read_side_table


def stored_table(store: str, view: str) -> Table:
    """Return the clip table that travels with a store."""
    if view not in (views := read_contents(store).tables):
        raise InputError(
            f"{store} has no table for this benchmark, only: {', '.join(views) or 'none'}. "
            "Use one of those, or put the dataset's lists under `data_root`."
        )
    table = read_side_table(store, view)
    clips = [
        Clip(name, row.label, row.splits, row.attributes, start=row.start, end=row.end)
        for name, row in sorted(table.clips.items())
    ]
    return Table(clips, table.classes)


def locate_in_store(table: Table, store: str, *, any_folder: bool) -> Table:
    """Give each listed clip its id and fingerprint in a store, which stands for its path."""
    known: dict[str, str] = {}
    for stream in chosen_streams(store, read_contents(store), None):
        reader = StreamReader(store, stream)
        known = dict.fromkeys(reader.skipped, "") | known
        known |= {name: reader.fingerprint(name) for name in reader.rows}
    pairs = match([clip.id for clip in table.clips], known, any_folder=any_folder)
    clips = [
        clip._replace(id=name, path=store, fingerprint=known[name])
        if (name := pairs.get(clip.id))
        else clip._replace(path="")
        for clip in table.clips
    ]
    return replace(table, clips=sorted(clips, key=lambda clip: clip.id))
