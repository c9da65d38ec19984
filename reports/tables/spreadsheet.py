"""Write results as CSV, with one number a row."""

import csv
import io

from motion.core.files import spreadsheet_text
from reports.core.estimates import Estimate, Outcome, Result
from reports.results.rows import Row, to_rows

COLUMNS = ("method", "setting", "metric", "value", "std", "n", "data", "source")
DECIMALS = 4


def as_csv(results: list[Result]) -> str:
    """Return the text of a table's CSV."""
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS, lineterminator="\n")
    writer.writeheader()
    for row in to_rows(results):
        writer.writerow(_fields(row))
    return text.getvalue()


def _fields(row: Row) -> dict[str, str]:
    """Return the fields of a row that are not empty."""
    texts = {
        "method": row.result.method,
        "setting": row.result.setting,
        "metric": row.metric_name,
        "data": _describe_data(row),
        "source": _describe_source(row.outcome),
    }
    fields = {column: spreadsheet_text(text) for column, text in texts.items()}
    estimate = row.outcome
    if isinstance(estimate, Estimate):
        fields["value"] = f"{estimate.value:z.{DECIMALS}f}"
        if estimate.std is not None:
            fields["std"] = f"{estimate.std:z.{DECIMALS}f}"
        if estimate.n_trials is not None:
            fields["n"] = str(estimate.n_trials)
    return fields


def _describe_data(row: Row) -> str:
    text = " + ".join(row.result.data)
    coverage = row.outcome.coverage
    if coverage.n_missing:
        text += f" ({coverage.n_missing} of {coverage.n_listed} test clips missing)"
    return text


def _describe_source(outcome: Outcome) -> str:
    if not isinstance(outcome, Estimate):
        return f"unavailable: {outcome.reason}"
    if outcome.citation is not None:
        return f"published: {outcome.citation}"
    if outcome.underfit is not None:
        return f"measured, but the network did not fit ({outcome.underfit.describe()})"
    return "measured"
