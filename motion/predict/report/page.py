"""Fill in the page of timelines and time budgets."""

import math
from collections.abc import Sequence
from datetime import date
from functools import partial

import jinja2

from motion.predict.report.budgets import BudgetRow, Recording, time_budget
from motion.predict.tracks import track_name
from motion.timeline.drawing import PALETTE, draw_timeline, label_colours

HOUR = 3600
MAX_STRIPS = 24  # into which a long recording's timeline is cut
MAX_UNFOLDED = 12  # recordings. If there are more, each is one line until it is clicked


def render_page(
    recordings: Sequence[Recording],
    unread: Sequence[Recording],
    labels: Sequence[str],
    *,
    model: str,
    csv_name: str,
    was_stopped: bool,
) -> str:
    """Return the page's HTML, in which users' text is escaped.

    Args:
        recordings: Those of which something was read.
        unread: The others, which failed or were never reached.
        labels: The model's classes, and any other label that a bout has.
        model: What the page calls the model.
        csv_name: The file beside the page that has the same budgets.
        was_stopped: Whether the run was ended before its sources were.
    """
    found = {bout.label for recording in recordings for bout in recording.bouts}
    # Colours are those of the study's report, unless there are too many classes for one each.
    colours = label_colours(labels if len(labels) <= len(PALETTE) else found)
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("motion.predict.report", "."),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["duration"] = _duration
    return environment.get_template("page.html").render(
        recordings=recordings,
        unread=unread,
        found=found,
        never_found=[label for label in labels if label not in found],
        colours=colours,
        budget=partial(_found_budget, labels=labels),
        strips=partial(_draw_strips, colours=colours),
        is_unfolded=len(recordings) <= MAX_UNFOLDED,
        model=model,
        csv_name=csv_name,
        was_stopped=was_stopped,
        date=date.today().isoformat(),
    )


def _duration(seconds: float) -> str:
    """Write a length with its units, since `5:40` may be hours or minutes."""
    minutes, second = divmod(round(seconds), 60)
    hour, minute = divmod(minutes, 60)
    if hour:
        return f"{hour:,} h {minute} min"
    return f"{minute} min {second} s" if minute else f"{seconds:.1f} s"


def _found_budget(recordings: Sequence[Recording], labels: Sequence[str]) -> list[BudgetRow]:
    """Return the rows of the labels that were found, the longest first."""
    rows = [row for row in time_budget(recordings, labels) if row.n_bouts]
    return sorted(rows, key=lambda row: -row.seconds)


def _draw_strips(recording: Recording, colours: dict[str, str]) -> list[str]:
    """Draw a timeline in strips of an hour, since short bouts would hide all else in a day's."""
    length = min(recording.seconds, HOUR * math.ceil(recording.seconds / HOUR / MAX_STRIPS))
    rows = [(track_name(person), bouts) for person, bouts in recording.tracks.items()]
    n_strips = math.ceil(recording.seconds / length)
    return [draw_timeline(rows, length, colours, number * length) for number in range(n_strips)]
