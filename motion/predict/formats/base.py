"""The interface of an output format."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from motion.core.plugins import find_subclasses, index_by_name
from motion.predict.results import Alert, Event, Prediction

if TYPE_CHECKING:  # `--help` lists the formats, and must not wait for FFmpeg
    from motion.video.sources.base import FrameSource


class OutputFormat(ABC):
    """Prints results to stdout. A source may never end, so each row is flushed as it comes.

    Args:
        classes: Those of the model.
        sources: All that the results will come from. None of them has been read yet.
        folder: What `--output` names. Only a tool's format is given one.

    Attributes:
        name: What `--format` calls it.
        is_for_tool: Whether it writes whole files of events for an annotation tool, and no rows.
    """

    name: ClassVar[str]
    is_for_tool: ClassVar[bool] = False

    def __init__(
        self, classes: list[str], sources: "Sequence[FrameSource]", folder: Path | None = None
    ) -> None:
        self.classes = classes
        self.sources = sources
        self.folder = folder

    @abstractmethod
    def print_predictions(self, predictions: Iterable[Prediction]) -> None:
        """Print the best classes of each window."""

    @abstractmethod
    def print_events(self, events: Iterable[Event]) -> None:
        """Print the events of `--events`."""


class AlertFormat(OutputFormat):
    """A format that can print alerts too."""

    @abstractmethod
    def print_events(self, events: Iterable[Event | Alert]) -> None:
        """Print events, and any alerts among them so that a reader can tell which is which."""

    @abstractmethod
    def print_alerts(self, alerts: Iterable[Alert]) -> None:
        """Print the alerts of `--alert`, where no events are asked for."""


def output_formats() -> dict[str, type[OutputFormat]]:
    """Return every output format, by its name."""
    return index_by_name(find_subclasses("motion.predict.formats", OutputFormat))
