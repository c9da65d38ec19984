"""The options of `motion-predict` that ask for alerts."""

from collections.abc import Iterable
from typing import Annotated, NamedTuple

import typer

from motion.cli.arguments import parse_share

ALERTS_PANEL = "Alerts. They miss events: this is no medical device"


class ClassValue(NamedTuple):
    """A number for one class, as in `floor=60`, or with no `label` for any class."""

    label: str | None
    value: float


def by_class(values: Iterable[ClassValue] | None) -> dict[str | None, float]:
    """Return what a repeated option has given. The last for a class holds."""
    return dict(values or [])


def _split(text: str) -> tuple[str | None, str]:
    """Split at the last equals sign, since a class's name may hold one and a number cannot."""
    label, equals, number = text.rpartition("=")
    return (label if equals else None), number


def _parse_threshold(text: str) -> ClassValue:
    label, number = _split(text)
    return ClassValue(label, parse_share(number))


def _parse_duration(text: str) -> ClassValue:
    label, number = _split(text)
    try:
        return ClassValue(label, float(number))
    except ValueError:
        raise typer.BadParameter(f"{text} is not SECONDS or CLASS=SECONDS, such as 60") from None


AlertOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="CLASS",
        help="Print a line as soon as this class begins. It needs a timeline model. Repeat the "
        "option for more classes.",
        rich_help_panel=ALERTS_PANEL,
    ),
]
AlertThresholdOption = Annotated[
    list[ClassValue] | None,
    typer.Option(
        parser=_parse_threshold,
        metavar="P",
        help="The score from 0 to 1 that raises an alert. Write CLASS=P to set it for one class, "
        "and repeat the option for more. Default: the threshold that the study chose, or else "
        "0.5.",
        rich_help_panel=ALERTS_PANEL,
    ),
]
AlertAfterOption = Annotated[
    list[ClassValue] | None,
    typer.Option(
        parser=_parse_duration,
        metavar="SECONDS",
        help="Alert only once the class has lasted this long. Write CLASS=SECONDS to set it for "
        "one class, and repeat the option for more.",
        rich_help_panel=ALERTS_PANEL,
    ),
]
