"""Give a table's columns the names that the user chose, as in `--column label=Behavior`."""

from collections.abc import Iterable, Iterator, Mapping

from motion.core.errors import InputError, a_few
from motion.datasets.tables.spreadsheet import Row, column_name
from motion.datasets.tables.time_columns import NO_COLUMN, is_time_name

_LISTED_HEADINGS = 20


class ColumnNames:
    """What the user has said of a table's headings.

    Args:
        columns: A heading for each name, both in any letter case.

    Attributes:
        times: The heading of each start, end or length. These keep their headings, and so any unit.
    """

    def __init__(self, columns: Mapping[str, str]) -> None:
        self._headings = {column_name(name): column_name(text) for name, text in columns.items()}
        self.times = {name: text for name, text in self._headings.items() if is_time_name(name)}
        self._renamed = {
            name: heading for name, heading in self._headings.items() if name not in self.times
        }

    def heading_of(self, name: str) -> str:
        """Return the heading of the column that is to have a name."""
        return self._headings.get(name, name)

    def apply(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Yield rows under the user's names. A column that had such a name gets `table_` before it.

        Raises:
            InputError: If the table lacks a heading that was named.
        """
        for row in rows:
            if not self._headings:
                yield row
                continue
            self._check(row)
            cells = {name: row.cells[heading] for name, heading in self._renamed.items()}
            for heading, text in row.cells.items():
                is_needed = heading in ("path", "label") and heading not in self._renamed
                if is_needed or heading not in self._renamed.values():
                    cells[f"table_{heading}" if heading in self._renamed else heading] = text
            yield row._replace(cells=cells)

    def _check(self, row: Row) -> None:
        for name, heading in self._headings.items():
            if heading not in row.cells and not (name in self.times and heading == NO_COLUMN):
                raise InputError(
                    f"{row.file} has no column {heading} to take for the {name}, only "
                    f"{a_few(row.cells, _LISTED_HEADINGS)}"
                )
            if name in self.times and heading in self._renamed.values():
                raise InputError(f"{row.file}: the column {heading} is named twice")
