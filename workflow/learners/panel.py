"""The audit's panel: simple cues and DINOv2 under a kernel ridge, alone and combined."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from models.audit.settings import (
    DINOV2,
    AuditSpec,
    Cue,
    CuesSpec,
    PanelScoresSpec,
    PanelSpec,
    ReconstructionSpec,
    View,
)
from models.core.settings import Architecture
from models.features.settings import FeatureSource
from motion.audit.design import Role
from motion.audit.results import COMBINED, STRONGEST, Threat
from motion.core.scores import LABEL, label_of
from motion.core.settings import require
from motion.datasets.selection import Selection
from motion.streams.kinds import Kind
from workflow.config.layout import Row
from workflow.data.features import footage_of, published_weights
from workflow.data.planner import Planner
from workflow.data.stores import UnavailableError
from workflow.learners import learners
from workflow.learners.base import Fit, Learner, TrainingSet

PACKAGE = "models.audit"
# An attacker that is not here has one cue, of its own name.
CUES_OF = {"body": ["outline", "place", "size", "pace"]}


class CueLearner(Learner):
    names = {
        "background": "Background",
        "body": "Place, size and pace",
        "energy": "Motion energy",
        "manner": "Manner",
        "dinov2": "DINOv2",
    }
    takes_action = True

    def title(self, fit: Fit | None) -> str:
        if self.row.title or not (fit and fit.data and fit.data.task == "attack"):
            return super().title(fit)
        shown = "one frame" if self.frames_seen(fit.data) == 1 else "whole clip"
        return f"{super().title(fit)} ({shown}){' + the action' * self.row.with_action}"

    def cues(self, clips: Selection, view: View) -> list[Cue]:
        return [
            Cue(
                attacker=self.name,
                features=_cue_files(self.planner, kind, clips, self.name == "dinov2"),
                part=f"{cue} {view}",
            )
            for kind in self.streams
            for cue in CUES_OF.get(self.name, [self.name])
        ]

    def scores(self, fit: Fit, test: Selection) -> Path:
        """Actions travel with a store. An attacker discounts them, unless it is `with_action`."""
        data = fit.data
        assert data is not None
        if test.benchmark != data.clips.benchmark:
            raise self._cannot("train on one benchmark and test on another")
        data.check_values()
        clips = self.planner.benchmarks.used(test.benchmark).of(data.clips.clips + test.clips)
        view: View = "frame" if self.frames_seen(data) == 1 else "clip"
        targets = {
            target: PanelSpec(
                design=self.graph.listing(_roles(data, test, target)),
                cues=self.cues(clips, view),
                view=view,
                seed=self.config.seed,
            )
            for target in data.targets
        }
        spec = PanelScoresSpec(
            attacker=self.name, targets=targets, with_action=self.row.with_action
        )
        about = f"{self.name}/scores-{test.benchmark}"
        return self.graph.run("evaluate", about, f"{PACKAGE}.classify", spec)


class PanelLearner(CueLearner):
    """It has the cues of the learners in `audit.attackers`, less those `not_in_tables`."""

    names = {COMBINED: "All attackers combined", STRONGEST: "The strongest attacker"}

    def title(self, fit: Fit | None) -> str:
        audit, title = self.config.audit, super().title(fit)
        left_out = [name for name in audit.attackers if name in audit.not_in_tables]
        if left_out and self.streams and fit and fit.data:  # an audit has no fit, and all attackers
            return f"{title}, without {' and '.join(left_out)}"
        return title

    def cues(self, clips: Selection, view: View) -> list[Cue]:
        left_out = tuple(self.config.audit.not_in_tables)
        return _panel_cues(self.planner, tuple(self.streams), clips, view, left_out)


def _roles(data: TrainingSet, test: Selection, target: str) -> Iterator[Role]:
    """Yield one fold. Actions are withheld where they are the target."""
    group = data.group if data.group != target else None
    for clip in data.clips.clips:
        if (value := label_of(clip, target)) is not None:
            held = clip.attributes.get(group or "", clip.video)
            yield Role(clip.id, clip.label * (target != LABEL), value, "", "", "", held, (0,), -1)
    for clip in test.clips:
        yield Role(clip.id, clip.label * (target != LABEL), "", "", "", "", "", (), 0)


def plan_audit(
    learner: Learner, clips: Selection, design: Path, threat: Threat, numeric: bool
) -> Path:
    """Plan the one job in which the whole panel attacks the learner's streams."""
    config, view = learner.config, learner.row.view or "clip"
    spec = AuditSpec(
        design=design,
        cues=_panel_cues(learner.planner, tuple(learner.streams), clips, view),
        view=view,
        seed=config.seed,
        threat=threat,
        numeric=numeric,
        permutations=config.audit.permutations,
    )
    about = f"audit/{threat}-{'-'.join(learner.streams) or 'baselines'}-{clips.benchmark}"
    return learner.graph.run("evaluate", about, f"{PACKAGE}.run", spec)


def plan_reconstruction(learner: Learner, clips: Selection, design: Path) -> Path:
    planner, config = learner.planner, learner.config
    motion = [footage_of(planner, kind, clips) for kind in learner.streams]
    # Its middle frame is then the one that the first stream's middle step leads into.
    pictures = footage_of(planner, "rgb", clips)
    like: dict[str, Any] = {"frames": motion[0].stream.frames, "size": motion[0].stream.source.size}
    spec = ReconstructionSpec(
        design=design,
        motion=motion,
        pictures=pictures.model_copy(update={"stream": pictures.stream.model_copy(update=like)}),
        permutations=config.audit.permutations,
        seed=config.seed,
    )
    about = f"audit/reconstruction-{'-'.join(learner.streams)}-{clips.benchmark}"
    return learner.graph.run("evaluate", about, f"{PACKAGE}.reconstruction", spec)


def attackers(planner: Planner) -> dict[str, type[Learner]]:
    known = {
        name: kind for name, kind in learners(planner.config).items() if joins_panel(name, kind)
    }
    for key in ("attackers", "not_in_tables"):
        for name in getattr(planner.config.audit, key):
            require(name, list(known), f"audit.{key}", "attacker")
    return {name: known[name] for name in planner.config.audit.attackers}


def joins_panel(name: str, kind: type[Learner]) -> bool:
    """The panel removes the actions by itself, so a learner's blind form adds nothing."""
    return kind.cues not in (Learner.cues, PanelLearner.cues) and not name.startswith("blind_")


@cache
def _panel_cues(
    planner: Planner,
    streams: tuple[Kind, ...],
    clips: Selection,
    view: View,
    left_out: tuple[str, ...] = (),
) -> list[Cue]:
    cues, panel = [], {name: x for name, x in attackers(planner).items() if name not in left_out}
    if streams and not panel:
        raise UnavailableError("all of `audit.attackers` are in `audit.not_in_tables`")
    for name, kind in panel.items() if streams else ():
        if view == "clip" or kind.reads_one_frame:
            cues += kind(planner, Row(method=name, streams=list(streams))).cues(clips, view)
    if streams and not cues:
        raise UnavailableError("none of `audit.attackers` reads a single frame")
    return cues


@cache
def _cue_files(planner: Planner, kind: Kind, clips: Selection, by_dinov2: bool) -> FeatureSource:
    job, weights = "dinov2" if by_dinov2 else "describe", None
    if by_dinov2:
        model = Architecture(backbone="image", streams=[kind], name=DINOV2, pretrained=True)
        weights = published_weights(planner, model)

    def spec(batch: Selection, limit: float) -> CuesSpec:
        footage = footage_of(planner, kind, batch)
        return CuesSpec(footage=footage, weights=weights, max_failed=1 if footage.source else limit)

    about = f"{kind}-{job}-{planner.graph.identity(planner.streams([kind])[kind])}"
    paths = planner.features.files(about, clips, f"{PACKAGE}.{job}", spec, gpu=by_dinov2)
    return FeatureSource(listing=planner.listing(clips), sets=[paths])
