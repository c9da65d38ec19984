"""CSV, in which a user's names stay text when a spreadsheet opens it."""

import csv
import sys
from collections.abc import Iterable

from motion.core.files import spreadsheet_text
from motion.predict.formats.base import AlertFormat
from motion.predict.results import Alert, Event, Prediction
from motion.timeline.segments import Box


class Csv(AlertFormat):
    """A row for each class of a window, each event or each alert.

    A whole video has no start and end. Among events, an alert is a row with no end.
    """

    name = "csv"

    def print_predictions(self, predictions: Iterable[Prediction]) -> None:
        _print_row("video", "start", "end", "rank", "label", "score")
        for video, start, end, top in predictions:
            for rank, (label, score) in enumerate(top, start=1):
                _print_row(video, start, end, rank, label, score)

    def print_events(self, events: Iterable[Event | Alert]) -> None:
        _print_row("video", "start", "end", "label", "score")
        for event in events:
            span = (event.time, None) if isinstance(event, Alert) else (event.start, event.end)
            _print_row(event.video, *span, event.label, event.score)

    def print_alerts(self, alerts: Iterable[Alert]) -> None:
        _print_row("video", "time", "label", "score", "person", *Box._fields, "lasted")
        for video, time, label, score, person, box, lasted in alerts:
            _print_row(video, time, label, score, person, *box, lasted)


def _print_row(*cells: object) -> None:
    safe_cells = [spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in cells]
    csv.writer(sys.stdout, lineterminator="\n").writerow(safe_cells)
    sys.stdout.flush()
