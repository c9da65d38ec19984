"""Check the attributes that config names against a benchmark's clips."""

from motion.core.clips import Clip
from motion.core.errors import InputError, a_few
from motion.core.settings import suggest
from motion.datasets.table import ClipTable
from motion.datasets.tables.spreadsheet import column_name


def find_attribute(table: ClipTable, spelling: str) -> str:
    """Return the attribute that a user's spelling means, or raise `InputError` if there is none."""
    attributes = list(table.attributes())
    if column_name(spelling) not in attributes:
        hint = suggest(spelling, attributes) if attributes else "It has none."
        raise InputError(f"there is no attribute {spelling!r}. {hint}")
    return column_name(spelling)


def require_group(clips: list[Clip], group: str) -> None:
    """Raise `InputError` unless all clips have a value of an attribute that is to be kept apart."""
    unknown = [clip.id for clip in clips if group not in clip.attributes]
    if unknown:
        raise InputError(f"{a_few(unknown)} has no {group}, so it could be on both sides of a fold")
