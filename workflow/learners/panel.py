"""Make each attacker, and the whole panel, a learner of any table.

The attackers themselves are in `motion/audit/attackers/`, and a new one goes there.
"""

from abc import abstractmethod
from functools import cache
from pathlib import Path

from models.audit.settings import (
    DINOV2_MODEL,
    Cue,
    CuesSpec,
    PanelScoresSpec,
    PanelSpec,
)
from models.backbones.settings import Architecture
from models.features.settings import FeatureSource
from motion.audit.attackers import find_attackers
from motion.audit.attackers.base import ClipOrFrame, cue_key
from motion.audit.designs.build import split_roles
from motion.audit.results import COMBINED, STRONGEST
from motion.core.errors import UnavailableError
from motion.core.settings import require
from motion.datasets.benchmarks.selection import Selection
from motion.streams.kinds import Kind, streams_title
from workflow.config.rows import Row
from workflow.data.encoders import plan_published_weights
from workflow.data.features import failure_limit, plan_stream_source
from workflow.data.planner import Planner
from workflow.learners import learner_classes
from workflow.learners.base import Fit, Learner, TrainingSet


class CueLearner(Learner):
    """A learner that is nothing but cues, under the panel's kernel ridge regression."""

    takes_action = True
    honours_frames_seen = True

    @abstractmethod
    def cues(self, clips: Selection, view: ClipOrFrame) -> list[Cue]:
        """Plan the vectors that it goes by."""

    def title(self, fit: Fit | None) -> str:
        """Name the learner, then its remarks in brackets, and then what it reads."""
        title = self.row.title or self.names[self.name]
        remarks = self._remarks(fit)
        if remarks:
            title += f" ({', '.join(remarks)})"
        if self.row.title:
            return title

        inputs = [streams_title(self.streams, self.config.recipe.sensor)] if self.streams else []
        if self.row.with_action:
            inputs.append("action")
        return f"{title}, {' + '.join(inputs)}" if inputs else title

    def scores(self, fit: Fit, test: Selection) -> Path:
        """Plan the job that fits the cues, and scores the test clips.

        Actions travel with a store. An attacker discounts them, unless its row is `with_action`.
        """
        data = fit.data
        assert data is not None
        if test.benchmark != data.clips.benchmark:
            raise self.cannot("train on one benchmark and test on another")
        data.check_values()
        clips = self.planner.benchmarks.used(test.benchmark).subset(data.clips.clips + test.clips)
        view = self._view(data)
        panels = {}
        for target in data.targets:
            roles = split_roles(data.clips.clips, test.clips, target, data.group)
            panels[target] = PanelSpec(
                design=self.graph.listing(roles),
                cues=self.cues(clips, view),
                view=view,
                seed=self.config.seed,
            )
        spec = PanelScoresSpec(attacker=self.name, targets=panels, with_action=self.row.with_action)
        name = f"{self.name}/scores-{test.benchmark}"
        return self.graph.run("evaluate", name, "models.audit.classify", spec)

    def _remarks(self, fit: Fit | None) -> list[str]:
        """In the task `attack`, say how much of a clip it was shown."""
        if self.row.title or fit is None or fit.data is None or not fit.data.is_attack:
            return []
        return ["one frame" if self._view(fit.data) == "frame" else "whole clip"]

    def _cue(self, features: FeatureSource, part: str) -> Cue:
        return Cue(attacker=self.name, features=features.model_copy(update={"part": part}))

    def _view(self, data: TrainingSet) -> ClipOrFrame:
        return "frame" if self.frames_seen(data) == 1 else "clip"


class AttackerLearner(CueLearner):
    """Any one of the attackers in `motion.audit.attackers`."""

    names = {name: attacker.title for name, attacker in find_attackers().items()}

    def cues(self, clips: Selection, view: ClipOrFrame) -> list[Cue]:
        """Plan each of the attacker's cues on each stream. All attackers share one job."""
        cues = []
        for kind in self.streams:
            features = _plan_cue_files(self.planner, kind, clips, "describe", view=view)
            for cue in find_attackers()[self.name].cues:
                part = cue_key(self.name, cue.__name__, view)
                cues.append(self._cue(features, part))
        return cues


class Dinov2Learner(CueLearner):
    """The attacker that goes by DINOv2's features of the moving body."""

    names = {"dinov2": "DINOv2"}

    def cues(self, clips: Selection, view: ClipOrFrame) -> list[Cue]:
        """Plan the download of its weights, and its features of each stream."""
        part = cue_key(self.name, "tokens", view)
        cues = []
        for kind in self.streams:
            model = Architecture(
                backbone="image", streams=[kind], name=DINOV2_MODEL, pretrained=True
            )
            weights = plan_published_weights(self.planner, model)
            features = _plan_cue_files(self.planner, kind, clips, "dinov2", weights=weights)
            cues.append(self._cue(features, part))
        return cues


class PanelLearner(CueLearner):
    """The whole panel: the learners in `audit.attackers`, less those in `audit.not_in_tables`."""

    names = {COMBINED: "All attackers combined", STRONGEST: "Strongest"}

    def _remarks(self, fit: Fit | None) -> list[str]:
        """Also name any attackers that it goes without."""
        remarks = super()._remarks(fit)
        audit = self.config.audit
        left_out = [name for name in audit.attackers if name in audit.not_in_tables]
        # Only `cues` leaves attackers out, and only a fit with a training set leads there. The task
        # `audit` plans no such fit: it calls `plan_panel_cues`, which uses them all.
        if left_out and self.streams and fit and fit.has_training_set:
            remarks.append(f"without {' and '.join(left_out)}")
        return remarks

    def cues(self, clips: Selection, view: ClipOrFrame) -> list[Cue]:
        """Plan the cues of all its attackers."""
        left_out = tuple(self.config.audit.not_in_tables)
        return plan_panel_cues(self.planner, tuple(self.streams), clips, view, left_out)


def can_join_panel(learner: type[Learner]) -> bool:
    """Tell whether a learner has cues of its own. Overriding `cues` is all that it takes."""
    overrides_cues = learner.cues is not Learner.cues
    is_the_panel = issubclass(learner, PanelLearner)  # whose cues are those of the others
    return overrides_cues and not is_the_panel


def panel_attackers(planner: Planner) -> dict[str, type[Learner]]:
    """Return the learners in `audit.attackers`, by name.

    Raises:
        InputError: The audit's config names a learner that cannot join the panel.
    """
    audit = planner.config.audit
    known = learner_classes(planner.config)
    eligible = [name for name, learner in known.items() if can_join_panel(learner)]
    for name in audit.attackers:
        require(name, eligible, "audit.attackers", "attacker")
    for name in audit.not_in_tables:
        require(name, eligible, "audit.not_in_tables", "attacker")
    return {name: known[name] for name in audit.attackers}


@cache
def plan_panel_cues(
    planner: Planner,
    streams: tuple[Kind, ...],
    clips: Selection,
    view: ClipOrFrame,
    left_out: tuple[str, ...] = (),
) -> list[Cue]:
    """Plan the cues of each of the panel's attackers that is not `left_out`, and has this view."""
    configured = panel_attackers(planner)
    if not streams:
        return []
    panel = {name: learner for name, learner in configured.items() if name not in left_out}
    if not panel:
        raise UnavailableError("all of `audit.attackers` are in `audit.not_in_tables`")
    cues = []
    for name, learner in panel.items():
        if view == "clip" or learner.honours_frames_seen:
            row = Row(method=name, streams=list(streams))
            cues += learner(planner, row).cues(clips, view)
    if not cues:
        raise UnavailableError("none of `audit.attackers` reads a single frame")
    return cues


@cache
def _plan_cue_files(
    planner: Planner,
    kind: Kind,
    clips: Selection,
    job: str,
    view: ClipOrFrame = "clip",
    weights: Path | None = None,
) -> FeatureSource:
    """Plan the files in which a `job` of `models.audit` describes one stream of these clips.

    A job that has `weights` runs a network, and so takes a GPU if there is one.
    """

    def batch_spec(batch: Selection, max_failed: float) -> CuesSpec:
        stream_source = plan_stream_source(planner, kind, batch)
        max_failed = failure_limit(stream_source, max_failed)
        return CuesSpec(
            stream_source=stream_source, view=view, weights=weights, max_failed=max_failed
        )

    stream = planner.streams([kind])[kind]
    name = f"{kind}-{job}-{view}-{planner.graph.identity(stream)}"
    gpu = weights is not None
    paths = planner.features.files(name, clips, f"models.audit.{job}", batch_spec, gpu=gpu)
    return FeatureSource(listing=planner.listing(clips), sets=[paths])
