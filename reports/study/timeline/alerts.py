"""Draw what one class's alert finds against its false alarms, so that a user can set its own."""

import math

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from motion.timeline.scoring.alert_curves import THRESHOLDS, AlertCurve, AlertPoint
from reports.plots.style import BLUE, RED
from reports.study.chart import GRID_COLOUR, SVG_RC_PARAMS, inline_svg

ROUND_THRESHOLDS = [tenths / 10 for tenths in range(1, 10)]
CHART_INCHES = (5, 3.2)
MIN_LABEL_DISTANCE = 0.09  # between two labelled points, as a share of the axes


def listed_points(curve: AlertCurve, chosen: float) -> list[AlertPoint]:
    """Return the points at the round thresholds and at the chosen one, in rising order."""
    return [curve.at(threshold) for threshold in sorted({*ROUND_THRESHOLDS, chosen})]


def draw_alert_curve(curve: AlertCurve, chosen: float) -> str:
    """Return an `<svg>` with no text of a user. The class must have a true segment."""
    points = listed_points(curve, chosen)
    with matplotlib.rc_context(SVG_RC_PARAMS):
        figure = Figure(CHART_INCHES)
        axes = figure.add_axes((0.14, 0.16, 0.8, 0.74))
        _set_scales(axes, max(point.false_per_hour for point in points))
        # Below the listed thresholds an alert seldom rearms, so that the curve turns back.
        shown = THRESHOLDS[points[0].threshold <= THRESHOLDS]
        line = [_position(curve.at(threshold)) for threshold in shown]
        axes.plot(*zip(*line, strict=True), color=BLUE, linewidth=1.2)
        _mark_points(axes, points, chosen)
        return inline_svg(figure)


def _position(point: AlertPoint) -> tuple[float, float]:
    return point.false_per_hour, 100 * point.n_found / point.n_true


def _set_scales(axes: Axes, most_false: float) -> None:
    """One false alarm an hour matters as much as a hundred, so the scale is logarithmic above 1."""
    n_decades = max(math.ceil(math.log10(max(most_false, 1))), 0)
    ticks = [0, *(10**power for power in range(n_decades + 1))]
    axes.set_xscale("symlog", linthresh=1, linscale=0.5)
    axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    axes.minorticks_off()
    axes.set(xlim=(-0.05, ticks[-1] * 1.05), xlabel="False alerts an hour")
    axes.set(ylim=(-2, 102), yticks=range(0, 101, 25), ylabel="Found (%)")
    axes.tick_params(length=0, pad=5)
    axes.grid(color=GRID_COLOUR)


def _mark_points(axes: Axes, points: list[AlertPoint], chosen: float) -> None:
    """Write each threshold beside its point, unless one that is written already is too near."""
    to_axes = axes.transScale + axes.transLimits
    labelled: list[tuple[float, float]] = []
    for point in sorted(points, key=lambda point: point.threshold != chosen):
        position = _position(point)
        x, y = to_axes.transform(position)
        if any(math.dist((x, y), other) < MIN_LABEL_DISTANCE for other in labelled):
            continue
        labelled.append((x, y))
        is_chosen = point.threshold == chosen
        colour = RED if is_chosen else BLUE
        axes.plot(*position, "o", color=colour, markersize=9 if is_chosen else 4, clip_on=False)
        axes.annotate(
            f"{point.threshold:g}",
            position,
            xytext=(3, 7),
            textcoords="offset points",
            color=colour,
            fontweight="bold" if is_chosen else "normal",
        )
