"""Read the files in which a store describes itself."""

from motion.core.errors import InputError
from motion.store.format.contents import Contents, parse_contents
from motion.store.format.manifest import Manifest, parse_manifest
from motion.store.format.paths import DATASHEET, MANIFEST, ROOT, table_file
from motion.store.format.tables import ClipRow, SideTable, parse_side_table
from motion.store.reading.files import Location, MissingError, StoreFiles
from motion.streams.kinds import Stream


def read_contents(location: Location) -> Contents:
    """Return which streams and views a store has. Raise `InputError` if it is no store."""
    try:
        return parse_contents(StoreFiles(location).read(ROOT), location)
    except MissingError:
        raise InputError(f"{location} is not a motion store: it has no {ROOT}") from None


def read_manifest(files: StoreFiles, stream: Stream) -> Manifest:
    """Return a stream's manifest as it was sealed. Raise `InputError` if it has none."""
    folder = f"{files.location}/{stream.name}"
    try:
        data = files.read(f"{stream.name}/{MANIFEST}")
    except MissingError:
        raise InputError(f"{folder} is not sealed. Pull or extract again.") from None
    return parse_manifest(data, folder)


def read_side_table(location: Location, view: str) -> SideTable:
    """Return a view's labels, splits and attributes."""
    name = table_file(view)
    return parse_side_table(StoreFiles(location).read(name), f"{location}/{name}")


def read_all_rows(location: Location) -> list[tuple[str, ClipRow]]:
    """Return the id and the row of each clip in each view. A clip may be in several."""
    rows: list[tuple[str, ClipRow]] = []
    for view in read_contents(location).tables:
        rows += read_side_table(location, view).clips.items()
    return rows


def read_datasheet(location: Location) -> str:
    """Return the page that tells an export's recipient what it is, or "" if the store has none.

    Its first line has the result of the export's attack. The page may be a stranger's, so any
    character that could steer a terminal is left out.
    """
    try:
        text = StoreFiles(location).read(DATASHEET).decode(errors="replace")
    except MissingError:
        return ""
    return "".join(letter for letter in text if letter.isprintable() or letter == "\n")
