"""The interface of an output format."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar

from motion.core.plugins import find_subclasses, index_by_name
from motion.predict.results import Event, Prediction


class OutputFormat(ABC):
    """Prints results to stdout. A source may never end, so each row is flushed as it comes.

    Attributes:
        name: What `--format` calls it.
    """

    name: ClassVar[str]

    @abstractmethod
    def print_predictions(self, predictions: Iterable[Prediction]) -> None:
        """Print the best classes of each window."""

    @abstractmethod
    def print_events(self, events: Iterable[Event]) -> None:
        """Print the events of `--events`."""


def output_formats() -> dict[str, type[OutputFormat]]:
    """Return every output format, by its name."""
    return index_by_name(find_subclasses("motion.predict.formats", OutputFormat))
