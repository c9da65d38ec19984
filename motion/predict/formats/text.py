"""Plain text, for a person to read."""

from collections.abc import Iterable

from motion.predict.formats.base import OutputFormat
from motion.predict.results import Event, Prediction


class Text(OutputFormat):
    """A window has a heading and a line for each class. An event has one line."""

    name = "text"

    def print_predictions(self, predictions: Iterable[Prediction]) -> None:
        for prediction in predictions:
            lines = [_format_score(label, score) for label, score in prediction.top]
            print(_heading(prediction), *lines, sep="\n", flush=True)

    def print_events(self, events: Iterable[Event]) -> None:
        for event in events:
            print(_heading(event) + _format_score(event.label, event.score), flush=True)


def _heading(result: Prediction | Event) -> str:
    if result.start is None:
        return result.video
    return f"{result.video}  {result.start:.1f}-{result.end:.1f} s"


def _format_score(label: str, score: float) -> str:
    return f"  {score:6.1%}  {label}"
