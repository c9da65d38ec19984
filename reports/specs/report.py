"""The spec of an HTML report."""

from pathlib import Path
from typing import Any

from motion.core.settings import Settings
from reports.specs.table import TableSpec


class Section(Settings):
    """One table of a report.

    Attributes:
        name: The table's name.
        table: The file that holds its spec.
        csv: Its CSV, beside which its typed results lie.
        figures: The caption of each picture that goes with it.
    """

    name: str
    table: Path
    csv: Path
    figures: dict[Path, str]

    def read_table(self) -> TableSpec:
        """Read the table's spec."""
        return TableSpec.model_validate_json(self.table.read_bytes())


class ReportSpec(Settings):
    """A page of tables, which ends with the config keys in `settings`."""

    title: str
    sections: list[Section]
    settings: dict[str, Any]
