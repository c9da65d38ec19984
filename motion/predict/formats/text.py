"""Plain text, for a person to read."""

from collections.abc import Iterable

from motion.predict.formats.base import AlertFormat
from motion.predict.results import Alert, Event, Prediction


class Text(AlertFormat):
    """A window has a heading and a line for each class. An event or an alert has one line.

    Once a source has shown a second person, its events also say whose they are, and where.
    """

    name = "text"

    def print_predictions(self, predictions: Iterable[Prediction]) -> None:
        for prediction in predictions:
            lines = [_format_score(label, score) for label, score in prediction.top]
            print(_heading(prediction), *lines, sep="\n", flush=True)

    def print_events(self, events: Iterable[Event | Alert]) -> None:
        has_several_people = set()
        for event in events:
            if isinstance(event, Alert):
                print(_format_alert(event), flush=True)
                continue
            if event.person and event.person > 1:
                has_several_people.add(event.video)
            line = _heading(event) + _format_score(event.label, event.score)
            if event.person and event.video in has_several_people:
                line += _format_person(event)
            print(line, flush=True)

    def print_alerts(self, alerts: Iterable[Alert]) -> None:
        self.print_events(alerts)


def _heading(result: Prediction | Event) -> str:
    if result.start is None:
        return result.video
    return f"{result.video}  {result.start:.1f}-{result.end:.1f} s"


def _format_score(label: str, score: float) -> str:
    return f"  {score:6.1%}  {label}"


def _format_alert(alert: Alert) -> str:
    what = f"{alert.label} for {alert.lasted:.0f} s" if alert.lasted else alert.label
    heading = f"ALERT  {alert.video}  {alert.time:.1f} s"
    return heading + _format_score(what, alert.score) + _format_person(alert)


def _format_person(event: Event | Alert) -> str:
    if event.box is None:
        return f"  (person {event.person})"
    left, top, right, bottom = (round(100 * side) for side in event.box)
    return f"  (person {event.person}, {left}-{right}% across, {top}-{bottom}% down)"
