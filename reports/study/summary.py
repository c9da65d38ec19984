"""Look up the estimates of a study, each with its corrected p-value."""

from collections import defaultdict
from typing import NamedTuple

from motion.core.baselines import CHANCE, MAJORITY
from motion.core.layout import STUDIES
from reports.core.estimates import Estimate, Result, underfit_accuracy
from reports.metrics import find_metric
from reports.results.saved import load_results
from reports.specs.study import ACTION, WHOLE_CLIP, Representation, SensitiveAttribute, StudySpec
from reports.specs.timeline import TIMELINE
from reports.study.estimates import Estimates, ResultKey, StudyEstimate
from reports.study.significance import count_families, with_corrected_p

BASELINE_TITLES = {CHANCE: "chance", MAJORITY: "always guessing the commonest answer"}


class Baseline(NamedTuple):
    """What `chance` or `majority` gets without looking at a clip."""

    name: str
    estimate: StudyEstimate

    @property
    def text(self) -> str:
        return f"{BASELINE_TITLES[self.name]} gives {self.estimate.text}"


class Leak(NamedTuple):
    """What the headline attacker gets from one representation."""

    representation: Representation
    estimate: StudyEstimate


class StudySummary:
    """The results of a study's table, by learner, representation, setting and metric.

    A learner is a method less its streams, such as `descriptors` or `whole_clip`. A baseline reads
    no representation, and is looked up with None.

    Attributes:
        study: The study's design.
        n_families: Among how many columns the level of significance is shared.
        underfit: Each method and setting in which a network did not fit its training clips.
    """

    def __init__(self, results: list[Result], study: StudySpec) -> None:
        self.study = study
        self.n_families = count_families(study)
        self.underfit: list[ResultKey] = []
        self._reasons: dict[tuple[ResultKey, str], str] = {}
        estimates: Estimates = {}
        for result in results:
            key = ResultKey(result.method, result.setting)
            for metric, outcome in result.outcomes.items():
                if isinstance(outcome, Estimate):
                    estimates[key, metric] = StudyEstimate.rounded(outcome, find_metric(metric))
                else:
                    self._reasons[key, metric] = outcome.reason
                if underfit_accuracy(outcome) and key not in self.underfit:
                    self.underfit.append(key)
        self._estimates = with_corrected_p(estimates, study)

    def estimate(
        self, learner: str, representation: Representation | None, setting: str, metric: str
    ) -> StudyEstimate | None:
        """Return an estimate, or None if it is unavailable or was never planned."""
        return self._estimates.get((ResultKey.of(learner, representation, setting), metric))

    def by_setting(self, method: str) -> dict[str, dict[str, StudyEstimate]]:
        """Return all estimates of a method, by setting and then by metric."""
        found = defaultdict[str, dict[str, StudyEstimate]](dict)
        for (key, metric), estimate in self._estimates.items():
            if key.method == method:
                found[key.setting][metric] = estimate
        return dict(found)

    def why_unavailable(
        self, learner: str, representation: Representation | None, setting: str, metric: str
    ) -> str:
        """Return why an estimate is unavailable. That is empty if it is not, or was not planned."""
        return self._reasons.get((ResultKey.of(learner, representation, setting), metric), "")

    def accuracy(self, representation: Representation) -> StudyEstimate | None:
        """Return how well the action is recognised: in trimmed clips, or else in the timeline."""
        if self.study.clip_learners:
            return self.estimate(self.study.clip_learners[0], representation, ACTION, "top1")
        return self.estimate(TIMELINE, representation, TIMELINE, "frame_accuracy")

    def accuracy_baseline(self) -> Baseline | None:
        """Return the baseline that goes with `accuracy`."""
        if self.study.clip_learners:
            return self.baseline(ACTION, "top1")
        return self.baseline(TIMELINE, "frame_accuracy")

    def leakage(
        self,
        attribute: SensitiveAttribute,
        representation: Representation | None,
        attacker: str = WHOLE_CLIP,
    ) -> StudyEstimate | None:
        """Return how well an attacker tells an attribute, in that attribute's main setting."""
        return self.estimate(attacker, representation, attribute.setting, attribute.metric)

    def baseline(self, setting: str, metric: str) -> Baseline | None:
        """Return the stronger of chance and the majority. Where they round alike, it is chance."""
        baselines = []
        for name in BASELINE_TITLES:
            estimate = self.estimate(name, None, setting, metric)
            if estimate:
                baselines.append(Baseline(name, estimate))
        if len({baseline.estimate.text for baseline in baselines}) == 1:
            return baselines[0]
        return max(baselines, key=lambda baseline: baseline.estimate.strength, default=None)

    def worst_leak(self, setting: str, metric: str) -> Leak | None:
        """Return the stored representation that reveals most. A significant one comes first."""
        leaks = []
        for representation in self.study.stored_inputs:
            estimate = self.estimate(WHOLE_CLIP, representation, setting, metric)
            if estimate:
                leaks.append(Leak(representation, estimate))
        return max(
            leaks,
            key=lambda leak: (leak.estimate.is_significant, leak.estimate.strength),
            default=None,
        )

    def significant_leak(self, setting: str, metric: str) -> Leak | None:
        """Return the worst leak, if it was shown to be more than luck."""
        leak = self.worst_leak(setting, metric)
        return leak if leak and leak.estimate.is_significant else None


def load_summary(study: StudySpec, table: str = "summary") -> StudySummary:
    """Read the results that one of a study's tables has left in the working folder."""
    return StudySummary(load_results(STUDIES / study.name / f"{table}.csv"), study)
