"""Plan the jobs in which the whole panel attacks, and those that rebuild pictures."""

from collections import defaultdict
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from models.audit.settings import AuditSpec, Cue, ReconstructionSpec
from motion.audit.attackers.base import ClipOrFrame
from motion.audit.results import Threat, from_stream
from motion.datasets.benchmarks.selection import Selection
from motion.streams.kinds import Kind, Stream
from workflow.data.features import plan_stream_source
from workflow.learners.base import Learner
from workflow.learners.panel import plan_panel_cues


class PlannedAudit(NamedTuple):
    """The file of an `AuditResult`, and the name under which it has a row's guesses."""

    output: Path
    attacker: str


def plan_audit(
    learner: Learner, clips: Selection, design: Path, threat: Threat, numeric: bool
) -> PlannedAudit:
    """Plan the one job in which the whole panel attacks.

    Args:
        learner: The row's. The panel reads its streams, and with none, only the baselines guess.
        clips: Those of the design.
        design: The listing of their roles.
        threat: What the panel sets out to do.
        numeric: Whether the values are numbers.
    """
    view = learner.row.view or "clip"
    shared = _shared_streams(learner)
    kinds = list(shared) or learner.streams
    if shared:
        cues = _cues_with_streams(learner, kinds, clips, view)
    else:
        cues = plan_panel_cues(learner.planner, tuple(kinds), clips, view)
    spec = AuditSpec(
        design=design,
        cues=cues,
        view=view,
        seed=learner.config.seed,
        threat=threat,
        numeric=numeric,
        permutations=learner.config.audit.permutations,
    )
    name = f"audit/{threat}-{'-'.join(kinds) or 'baselines'}-{clips.benchmark}"
    output = learner.graph.run("evaluate", name, "models.audit.run", spec)
    return PlannedAudit(output, _name_in_result(learner, kinds))


def plan_reconstruction(learner: Learner, clips: Selection, design: Path) -> PlannedAudit:
    """Plan the job that rebuilds pictures from the learner's streams, as `plan_audit` does."""
    shared = _shared_streams(learner)
    if len({(stream.frames, stream.source.size) for stream in shared.values()}) > 1:
        shared = {}  # each stream has pictures of its own
    kinds = list(shared) or learner.streams
    motion = [plan_stream_source(learner.planner, kind, clips) for kind in kinds]
    pictures = plan_stream_source(learner.planner, "rgb", clips)
    # The pictures' middle frame is then the one that the first stream's middle step leads into.
    first = motion[0].stream
    aligned = pictures.stream.model_copy(update={"frames": first.frames, "size": first.source.size})
    spec = ReconstructionSpec(
        design=design,
        motion=motion,
        each_alone=bool(shared),
        pictures=pictures.model_copy(update={"stream": aligned}),
        permutations=learner.config.audit.permutations,
        seed=learner.config.seed,
    )
    name = f"audit/reconstruction-{'-'.join(kinds)}-{clips.benchmark}"
    output = learner.graph.run("evaluate", name, "models.audit.reconstruction", spec)
    return PlannedAudit(output, _name_in_result(learner, kinds))


def _shared_streams(learner: Learner) -> dict[Kind, Stream]:
    """Return the streams of the job that a row shares under `audit.together`, if it shares one."""
    motion = learner.config.recipe.streams()
    if not learner.config.audit.together or len(motion) < 2:
        return {}
    attacked = [list(motion), *([kind] for kind in motion)]  # all of them, and each alone
    return motion if learner.streams in attacked else {}


def _cues_with_streams(
    learner: Learner, kinds: list[Kind], clips: Selection, view: ClipOrFrame
) -> list[Cue]:
    """Plan the panel's cues, attacker by attacker, and have each name its stream."""
    by_attacker = defaultdict[str, list[Cue]](list)
    for kind in kinds:
        for cue in plan_panel_cues(learner.planner, (kind,), clips, view):
            by_attacker[cue.attacker].append(cue.model_copy(update={"stream": kind}))
    return list(chain.from_iterable(by_attacker.values()))


def _name_in_result(learner: Learner, kinds: list[Kind]) -> str:
    if learner.streams == kinds:
        return learner.name
    return from_stream(learner.name, learner.streams[0])
