"""CSV, in which a user's names stay text when a spreadsheet opens it."""

import csv
import sys
from collections.abc import Iterable

from motion.core.files import spreadsheet_text
from motion.predict.formats.base import OutputFormat
from motion.predict.results import Event, Prediction


class Csv(OutputFormat):
    """A row for each class of a window, or for each event. A whole video has no start and end."""

    name = "csv"

    def print_predictions(self, predictions: Iterable[Prediction]) -> None:
        _print_row("video", "start", "end", "rank", "label", "score")
        for video, start, end, top in predictions:
            for rank, (label, score) in enumerate(top, start=1):
                _print_row(video, start, end, rank, label, score)

    def print_events(self, events: Iterable[Event]) -> None:
        _print_row("video", "start", "end", "label", "score")
        for event in events:
            _print_row(event.video, event.start, event.end, event.label, event.score)


def _print_row(*cells: object) -> None:
    safe_cells = [spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in cells]
    csv.writer(sys.stdout, lineterminator="\n").writerow(safe_cells)
    sys.stdout.flush()
