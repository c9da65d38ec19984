"""JSON, with an object for each window, event or alert: in one array, or a line each."""

import json
import textwrap
from collections.abc import Iterable
from typing import Any

from motion.predict.formats.base import AlertFormat
from motion.predict.results import Alert, Event, Prediction


class JsonLines(AlertFormat):
    """An object on each line."""

    name = "jsonl"

    def print_predictions(self, predictions: Iterable[Prediction]) -> None:
        self._print_objects(_to_object(prediction) for prediction in predictions)

    def print_events(self, events: Iterable[Event | Alert]) -> None:
        self._print_objects(_event_to_object(event) for event in events)

    def print_alerts(self, alerts: Iterable[Alert]) -> None:
        self.print_events(alerts)

    def _print_objects(self, objects: Iterable[dict[str, Any]]) -> None:
        for values in objects:
            print(json.dumps(values), flush=True)


class JsonArray(JsonLines):
    """The same objects in one array, which is closed even if the command is interrupted."""

    name = "json"

    def _print_objects(self, objects: Iterable[dict[str, Any]]) -> None:
        is_empty = True
        try:
            for values in objects:
                separator = "[\n" if is_empty else ",\n"
                text = textwrap.indent(json.dumps(values, indent=1), " ")
                print(separator + text, end="", flush=True)
                is_empty = False
        finally:
            print("[]" if is_empty else "\n]")


def _event_to_object(event: Event | Alert) -> dict[str, Any]:
    """Mark an alert as one. Leave out `person` and `box` where an event has none."""
    if isinstance(event, Alert):
        return {"alert": True} | event._asdict()
    return {key: value for key, value in event._asdict().items() if value is not None}


def _to_object(prediction: Prediction) -> dict[str, Any]:
    top = [{"label": label, "score": score} for label, score in prediction.top]
    return prediction._asdict() | {"top": top}
