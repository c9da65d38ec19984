"""Draw a study's accuracy against its leakage, as SVG to stand inside its page."""

import io
import math
from itertools import count
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reports.metrics.timeline import FrameAccuracy
from reports.plots.style import BLUE, RC_PARAMS, RED
from reports.specs.study import Representation, SensitiveAttribute
from reports.study.estimates import StudyEstimate
from reports.study.summary import Baseline, StudySummary

GREEN = "#22764a"
GUIDE_COLOUR = "#8a94a3"
GRID_COLOUR = "#e8ebef"

# All lengths are in points.
CHART_WIDTH = 360
CHART_HEIGHT = 300
AXES_LEFT = 48
AXES_BOTTOM = 42
AXES_WIDTH = 296
AXES_HEIGHT = 240
BADGE_RADIUS = 9
POINTS_PER_INCH = 72

N_STEPS = 4  # between the ticks of an axis
SVG_RC_PARAMS: dict[Any, Any] = RC_PARAMS | {
    "font.size": 11,
    "axes.edgecolor": GRID_COLOUR,
    "svg.fonttype": "none",  # text stays text, in a font of the browser's
    "svg.hashsalt": "motionlab",  # so that one chart is always the same bytes
}
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])

Position = tuple[float, float]  # in points, from the lower left corner of the axes


class Dot(NamedTuple):
    """How well one representation tells the action, and how well it tells the attribute."""

    representation: Representation
    accuracy: StudyEstimate
    leakage: StudyEstimate


class Chart(NamedTuple):
    """An `<svg>` element, and its dots in the order of their numbers. It has no text of a user."""

    attribute: SensitiveAttribute
    dots: list[Dot]
    svg: str


def make_charts(summary: StudySummary) -> list[Chart]:
    """Return a chart for each sensitive attribute that has estimates and baselines."""
    charts = []
    action_baseline = summary.accuracy_baseline()
    for attribute in summary.study.sensitive:
        dots = _find_dots(summary, attribute)
        leakage_baseline = summary.baseline(attribute.setting, attribute.metric)
        if dots and action_baseline and leakage_baseline:
            with matplotlib.rc_context(SVG_RC_PARAMS):
                figure = plot_tradeoff(dots, action_baseline, leakage_baseline)
                charts.append(Chart(attribute, dots, inline_svg(figure)))
    return charts


def plot_tradeoff(dots: list[Dot], action_baseline: Baseline, leakage_baseline: Baseline) -> Figure:
    """Plot numbered dots with their leakage's intervals, and a dashed line for each baseline."""
    figure = Figure((CHART_WIDTH / POINTS_PER_INCH, CHART_HEIGHT / POINTS_PER_INCH))
    axes = figure.add_axes(
        (
            AXES_LEFT / CHART_WIDTH,
            AXES_BOTTOM / CHART_HEIGHT,
            AXES_WIDTH / CHART_WIDTH,
            AXES_HEIGHT / CHART_HEIGHT,
        )
    )
    _set_scales(axes, dots, leakage_baseline.estimate)
    _draw_baselines(axes, action_baseline, leakage_baseline)
    _draw_sweep(axes, dots)
    badges = place_badges([_position(axes, dot) for dot in dots])
    for number, (dot, badge) in enumerate(zip(dots, badges, strict=True), 1):
        _draw_dot(axes, dot, number, badge)
    return figure


def place_badges(dots: list[Position]) -> list[Position]:
    """Return a place for each dot's badge, inside the axes and clear of all dots and badges.

    It is the first free one on a spiral that starts to the left of the dot.
    """
    badges: list[Position] = []
    for x, y in dots:
        for step in count():
            distance = 2 * BADGE_RADIUS + step / 2
            angle = math.pi - step * math.pi / 6
            badge = (x + distance * math.cos(angle), y + distance * math.sin(angle))
            if _is_free(badge, dots, badges):
                badges.append(badge)
                break
    return badges


def _is_free(badge: Position, dots: list[Position], badges: list[Position]) -> bool:
    x, y = badge
    is_inside = BADGE_RADIUS < x < AXES_WIDTH and BADGE_RADIUS < y < AXES_HEIGHT
    clears_badges = all(math.dist(badge, other) > 2 * BADGE_RADIUS + 2 for other in badges)
    clears_dots = all(math.dist(badge, dot) > BADGE_RADIUS + 5 for dot in dots)
    return is_inside and clears_badges and clears_dots


def _find_dots(summary: StudySummary, attribute: SensitiveAttribute) -> list[Dot]:
    dots = []
    for representation in summary.study.inputs:
        accuracy = summary.accuracy(representation)
        leakage = summary.leakage(attribute, representation)
        if accuracy and leakage:
            dots.append(Dot(representation, accuracy, leakage))
    return dots


def _set_scales(axes: Axes, dots: list[Dot], baseline: StudyEstimate) -> None:
    """Higher always means more leakage, so an error grows downward."""
    if baseline.metric.is_error:
        end = _round_axis_end(max(baseline.value, *(dot.leakage.value for dot in dots)))
        axes.set(ylim=(end, 0), ylabel="Attacker's average error")
    else:
        end = 100
        axes.set(ylim=(0, end), ylabel="Attacker is right (%)")
    ticks = [end * step / N_STEPS for step in range(N_STEPS + 1)]
    axes.set_yticks(ticks, [baseline.format_number(tick) for tick in ticks])
    is_timeline = isinstance(dots[0].accuracy.metric, FrameAccuracy)
    axes.set_xlabel("Time labelled rightly (%)" if is_timeline else "Actions recognised (%)")
    axes.set(xlim=(0, 100), xticks=range(0, 101, 100 // N_STEPS))
    axes.tick_params(length=0, pad=5)
    axes.grid(color=GRID_COLOUR, clip_on=False)
    axes.set_axisbelow(True)


def _round_axis_end(largest: float) -> float:
    """Return an end a little past the largest value, whose steps have one significant digit."""
    step = 1.1 * max(largest, 1e-9) / N_STEPS
    unit = 10 ** math.floor(math.log10(step))
    return N_STEPS * unit * math.ceil(step / unit)


def _draw_baselines(axes: Axes, action: Baseline, leakage: Baseline) -> None:
    dashed: dict[str, Any] = {"color": GUIDE_COLOUR, "linestyle": "--", "linewidth": 1}
    axes.axvline(action.estimate.value, **dashed)
    axes.annotate(
        action.name,
        (action.estimate.value, 1),
        xycoords=("data", "axes fraction"),
        xytext=(0, 4),
        textcoords="offset points",
        horizontalalignment="center",
    )
    axes.axhline(leakage.estimate.value, **dashed)
    axes.annotate(
        leakage.name, (0, leakage.estimate.value), xytext=(4, 4), textcoords="offset points"
    )


def _draw_sweep(axes: Axes, dots: list[Dot]) -> None:
    """Join the protected representations, from the weakest protection to the strongest."""
    protected = [dot for dot in dots if dot.representation.protected]
    protected.sort(key=lambda dot: dot.representation.strength or 0)
    accuracies = [dot.accuracy.value for dot in protected]
    leakages = [dot.leakage.value for dot in protected]
    axes.plot(accuracies, leakages, color=GREEN, linewidth=1)


def _position(axes: Axes, dot: Dot) -> Position:
    x_share, y_share = axes.transLimits.transform((dot.accuracy.value, dot.leakage.value))
    return x_share * AXES_WIDTH, y_share * AXES_HEIGHT


def _draw_dot(axes: Axes, dot: Dot, number: int, badge: Position) -> None:
    colour = _colour(dot.representation)
    x = dot.accuracy.value
    y = dot.leakage.value
    faint: dict[str, Any] = {"color": colour, "alpha": 0.45, "linewidth": 1, "clip_on": False}

    # An interval stops at the end of the axis, and so does one whose end is unknown.
    axis_end = max(axes.get_ylim())
    low = dot.leakage.low or 0
    high = axis_end if dot.leakage.high is None else min(dot.leakage.high, axis_end)
    axes.plot([x, x], [low, high], **faint)

    badge_shares = (badge[0] / AXES_WIDTH, badge[1] / AXES_HEIGHT)
    badge_x, badge_y = axes.transLimits.inverted().transform(badge_shares)
    axes.plot([x, badge_x], [y, badge_y], **faint)
    axes.plot(x, y, "o", color=colour, markersize=4, clip_on=False)
    axes.plot(
        badge_x, badge_y, "o", color=colour, markersize=2 * BADGE_RADIUS, clip_on=False, zorder=2.5
    )
    axes.text(
        badge_x,
        badge_y,
        str(number),
        color="white",
        fontweight="bold",
        horizontalalignment="center",
        verticalalignment="center_baseline",
    )


def _colour(representation: Representation) -> str:
    if representation.protected:
        return GREEN
    return BLUE if representation.is_motion else RED


def inline_svg(figure: Figure) -> str:
    """Return a figure's `<svg>` element, without the XML prologue that a file of its own needs."""
    file = io.StringIO()
    figure.savefig(file, format="svg", metadata=_NO_METADATA, transparent=True)
    document = file.getvalue()
    return document[document.index("<svg") :]
