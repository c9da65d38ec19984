"""Look up the estimates of a study's timeline."""

from typing import NamedTuple

from motion.core.baselines import MAJORITY
from reports.specs.timeline import SEGMENTAL_METRICS, TIMELINE
from reports.study.estimates import StudyEstimate
from reports.study.summary import StudySummary


class ClassFigures(NamedTuple):
    """One class's estimates, under the names of their metrics. One that is unavailable has none."""

    label: str
    estimates: dict[str, StudyEstimate]

    @property
    def n_segments(self) -> int:
        """Its true segments."""
        return round(self.estimates["segments"].value)

    @property
    def n_found(self) -> int:
        """Those of them that a predicted one overlaps."""
        return round(self.n_segments * self._percent("recall") / 100)

    @property
    def n_alerted(self) -> int:
        """Those of them that have an alert."""
        return round(self.n_segments * self._percent("alert_recall") / 100)

    @property
    def f1(self) -> float:
        """The harmonic mean of its recall and its precision, in percent."""
        recall = self._percent("recall")
        precision = self._percent("precision")
        return 2 * recall * precision / (recall + precision) if recall else 0

    def _percent(self, metric: str) -> float:
        return self.estimates[metric].value if metric in self.estimates else 0


class TimelineFigures(NamedTuple):
    """The estimates of a timeline, under the names of their metrics.

    Attributes:
        overall: Those of all classes together.
        majority: The same for always saying the class that has most training time.
        classes: Those of each class, the weakest first.
    """

    overall: dict[str, StudyEstimate]
    majority: dict[str, StudyEstimate]
    classes: list[ClassFigures]

    @property
    def measures(self) -> list[tuple[StudyEstimate, StudyEstimate | None]]:
        """The field's measures, each with the majority's."""
        names = [name for name in SEGMENTAL_METRICS if name in self.overall]
        return [(self.overall[name], self.majority.get(name)) for name in names]


def timeline_figures(summary: StudySummary) -> TimelineFigures | None:
    """Return the figures of a study's timeline, or None if it has none, or none was scored."""
    by_setting = summary.by_setting(summary.study.timeline_method or "")
    overall = by_setting.get(TIMELINE, {})
    if "frame_accuracy" not in overall:
        return None
    classes = []
    for setting, estimates in by_setting.items():
        start, _, label = setting.partition("/")
        if start == TIMELINE and label:
            classes.append(ClassFigures(label, estimates))
    # Nothing is known of a class that no held-out recording has, so it comes last.
    classes.sort(key=lambda figures: (figures.n_segments == 0, figures.f1))
    return TimelineFigures(overall, summary.by_setting(MAJORITY).get(TIMELINE, {}), classes)
