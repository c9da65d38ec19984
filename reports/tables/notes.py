"""The notes under a table: what its figures are over, and why some are missing or marked."""

from collections.abc import Iterable, Iterator

from motion.core.baselines import CHANCE, MAJORITY
from reports.core.estimates import Estimate, Unavailable, Withheld, underfit_accuracy
from reports.results.fits import UNDERFIT_MARK
from reports.results.rows import Row


def result_notes(rows: list[Row]) -> list[str]:
    """Return the notes that follow from a table's results."""
    return [
        *_note_trials(rows),
        *_note_repeats(rows),
        *_note_unavailable(rows),
        *_note_underfit(rows),
        *_note_citations(rows),
    ]


def _note_trials(rows: list[Row]) -> Iterator[str]:
    trial_counts = set()
    for row, estimate in _estimates(rows):
        if row.metric.is_score and row.part != "high" and estimate.n_trials:
            trial_counts.add(estimate.n_trials)
    if not trial_counts:
        return
    if trial_counts == {1}:
        trials = "from one split"
    else:
        counts = " or ".join(str(count) for count in sorted(trial_counts))
        trials = f"as the mean ± standard deviation over {counts} trials"
    yield f"Scores are in percent, {trials}. {_describe_missing_clips(rows)}"


def _describe_missing_clips(rows: list[Row]) -> str:
    cells = []
    for row in rows:
        coverage = row.outcome.coverage
        if coverage.n_missing:
            cells.append(f"{_cell_name(row)}: {coverage.n_missing} of {coverage.n_listed}")
    if not cells:
        return "No test clip was missing."
    return f"Missing test clips: {_join_distinct(cells)}."


def _note_repeats(rows: list[Row]) -> Iterator[str]:
    cells = []
    for row, estimate in _estimates(rows):
        if estimate.n_trials and estimate.n_repeats and row.result.method not in (CHANCE, MAJORITY):
            n_planned = estimate.n_trials + estimate.n_repeats
            cells.append(f"{_cell_name(row)}: {estimate.n_trials} of {n_planned}")
    if cells:
        yield f"Trials that were identical count once, which leaves: {_join_distinct(cells)}."


def _note_unavailable(rows: list[Row]) -> Iterator[str]:
    reasons = [row.outcome.reason for row in rows if isinstance(row.outcome, Unavailable)]
    if reasons:
        yield f"n/a marks a figure that is unavailable: {_join_distinct(reasons)}."


def _note_underfit(rows: list[Row]) -> Iterator[str]:
    cells = []
    for row in rows:
        accuracy = underfit_accuracy(row.outcome)
        if accuracy is not None:
            cells.append(f"{_cell_name(row)}: {accuracy.describe()}")
    if cells:
        networks = _join_distinct(cells, separator=". ")
        yield f"{UNDERFIT_MARK} The network did not fit its training clips. {networks}."
    if any(isinstance(row.outcome, Withheld) for row in rows):
        yield "Such an attacker gets no figure, since a low one would read as privacy."


def _note_citations(rows: list[Row]) -> Iterator[str]:
    citations = [estimate.citation for _, estimate in _estimates(rows) if estimate.citation]
    if citations:
        yield f"Published figures are from: {_join_distinct(citations)}."


def _estimates(rows: list[Row]) -> list[tuple[Row, Estimate]]:
    return [(row, row.outcome) for row in rows if isinstance(row.outcome, Estimate)]


def _cell_name(row: Row) -> str:
    return f"{row.result.title}, {row.result.heading}"


def _join_distinct(texts: Iterable[str], separator: str = "; ") -> str:
    return separator.join(dict.fromkeys(texts))
