"""Draw timelines as SVG, for a study's report and for that of `motion-predict`."""

import math
from collections.abc import Iterable, Sequence
from html import escape

from motion.timeline.segments import CROWDED, IDLE, UNKNOWN, Segment

# Paul Tol's "muted" colours, which most colour-blind readers tell apart, and then his "light" ones.
PALETTE = (
    *("#332288", "#88ccee", "#44aa99", "#117733", "#999933", "#ddcc77", "#cc6677", "#882255"),
    *("#aa4499", "#77aadd", "#ee8866", "#eedd88", "#ffaabb", "#99ddff", "#44bb99", "#bbcc33"),
)
GREYS = {IDLE: "#e4e4e4", UNKNOWN: "#999999", CROWDED: "#444444"}

# In the units of the drawing.
WIDTH = 960
TITLE_WIDTH = 90
RIGHT_MARGIN = 32
ROW_HEIGHT = 22
ROW_GAP = 4
AXIS_HEIGHT = 20
MIN_SEGMENT_WIDTH = 1.0  # so that a fall still shows in a day's recording

MAX_TICKS = 10
TICK_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)


def label_colours(labels: Iterable[str]) -> dict[str, str]:
    """Give each label a colour. With more labels than colours, those repeat."""
    classes = sorted(set(labels) - set(GREYS))
    colours = {label: PALETTE[number % len(PALETTE)] for number, label in enumerate(classes)}
    return colours | GREYS


def clock(seconds: float) -> str:
    """Write a time as a player shows it, such as `2:05` or `1:02:05`."""
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def draw_timeline(
    rows: Sequence[tuple[str, Sequence[Segment]]],
    seconds: float,
    colours: dict[str, str],
    start: float = 0,
) -> str:
    """Draw some rows of segments above one time axis.

    Args:
        rows: Each row's short title, and its segments. Time without a segment stays blank.
        seconds: The length of the axis.
        colours: What `label_colours` gave.
        start: The second at which the axis begins. What lies off the axis is not drawn.

    Returns:
        An `<svg>` element, in which all text is escaped.
    """
    scale = (WIDTH - TITLE_WIDTH - RIGHT_MARGIN) / max(seconds, 1)
    shapes = []
    for number, (title, segments) in enumerate(rows):
        top = number * (ROW_HEIGHT + ROW_GAP)
        shapes.append(f'<text x="0" y="{top + 16}">{escape(title)}</text>')
        shown = [each for each in segments if each.end > start and each.start < start + seconds]
        # The shortest come last, so that no neighbour covers what was widened to be seen.
        for segment in sorted(shown, key=lambda segment: -segment.seconds):
            left = TITLE_WIDTH + max(segment.start - start, 0) * scale
            right = TITLE_WIDTH + min(segment.end - start, seconds) * scale
            shapes.append(_draw_segment(segment, left, right, top, colours[segment.label]))

    height = len(rows) * (ROW_HEIGHT + ROW_GAP) + AXIS_HEIGHT
    for tick in _ticks(seconds):
        x = TITLE_WIDTH + tick * scale
        text = clock(start + tick)
        shapes.append(f'<text x="{x:.1f}" y="{height - 6}" text-anchor="middle">{text}</text>')
    style = 'font-size="12" fill="currentColor"'
    return f'<svg viewBox="0 0 {WIDTH} {height}" role="img" {style}>{"".join(shapes)}</svg>'


def _draw_segment(segment: Segment, left: float, right: float, top: int, colour: str) -> str:
    width = max(right - left, MIN_SEGMENT_WIDTH)
    tooltip = f"{escape(segment.label)}, {clock(segment.start)} to {clock(segment.end)}"
    return (
        f'<rect x="{left:.1f}" y="{top}" width="{width:.1f}" height="{ROW_HEIGHT}" '
        f'fill="{colour}"><title>{tooltip}</title></rect>'
    )


def _ticks(seconds: float) -> range:
    whole_hours = 3600 * math.ceil(seconds / MAX_TICKS / 3600)
    step = next((step for step in TICK_SECONDS if seconds / step <= MAX_TICKS), whole_hours)
    return range(0, int(seconds) + 1, step)
