"""Keep a table's typed results as JSON beside its CSV, for the pages that show them."""

from pathlib import Path

from pydantic import ConfigDict, TypeAdapter

from motion.core.files import write_text
from reports.core.estimates import Result

SUFFIX = ".estimates.json"

_RESULTS = TypeAdapter(list[Result], config=ConfigDict(ser_json_inf_nan="constants"))


def save_results(table_csv: Path, results: list[Result]) -> None:
    """Write the results of the table whose CSV is `table_csv`, at full precision."""
    text = _RESULTS.dump_json(results, exclude_defaults=True).decode()
    write_text(table_csv.with_suffix(SUFFIX), text)


def load_results(table_csv: Path) -> list[Result]:
    """Read the results of the table whose CSV is `table_csv`."""
    return _RESULTS.validate_json(table_csv.with_suffix(SUFFIX).read_bytes())
