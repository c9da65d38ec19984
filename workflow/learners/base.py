"""The interface between protocols, which choose clips, and learners, which plan jobs on them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

from models.audit.settings import Cue, View
from models.core.settings import Architecture, Attack, NetworkConfig
from motion.core.clips import video_digest
from motion.core.errors import InputError, a_few
from motion.core.scores import LABEL
from motion.datasets.selection import Selection
from motion.streams.kinds import streams_title
from workflow.config.layout import Row, TaskName
from workflow.config.schema import Config, StageName
from workflow.data.planner import Planner
from workflow.data.stores import UnavailableError


class TrainingSet(NamedTuple):
    """Labelled clips, and what to predict of them: `label`, the action, or some attributes.

    A learner may also use `unlabelled` clips of the test's domain, or a `base` benchmark.
    """

    task: TaskName
    stage: StageName
    clips: Selection
    targets: Sequence[str] = (LABEL,)
    unlabelled: Selection | None = None
    base: str | None = None
    group: str | None = None  # the attribute to keep apart, in choosing settings on these clips
    left_out: frozenset[str] = frozenset()  # the benchmark's classes that it lacks on purpose

    def check_values(self) -> None:
        if all(len(self.clips.labelled_by(target).classes) < 2 for target in self.targets):
            raise InputError(
                f"{self.clips.benchmark}: a split would train on one value of {self.targets[0]}. "
                "It needs more clips, or groups, of each."
            )


class Fit(NamedTuple):
    """A planned fit: its models' folders, all that it has seen, and its runs, oldest first."""

    data: TrainingSet | None = None
    models: tuple[Path, ...] = ()
    seen: tuple[Selection, ...] = ()
    runs: tuple[Path, ...] = ()
    saved: str = ""  # the digest of the saved model that it comes from
    saved_videos: frozenset[str] = frozenset()
    saved_classes: tuple[str, ...] = ()
    saved_architecture: Architecture | None = None

    @property
    def model(self) -> Path | None:
        return self.models[0] if self.models else None

    def then(self, seen: Sequence[Selection], *models: Path) -> Self:
        """Return this fit once it has seen more clips, and perhaps made other models."""
        runs = (*self.runs, *(model.parent for model in models))
        return self._replace(models=models or self.models, seen=(*self.seen, *seen), runs=runs)

    def continued_as(self, network: NetworkConfig) -> NetworkConfig:
        """Return a network that goes on from this fit. A saved model keeps its architecture."""
        architecture = self.saved_architecture or network.architecture
        return network.model_copy(update={"architecture": architecture})

    def check_unseen(self, test: Selection) -> None:
        leaks = {
            f"training on {seen.benchmark} would have seen": seen.videos & test.videos
            for seen in self.seen
            if seen.dataset == test.dataset and seen.videos & test.videos
        }
        if self.saved_videos:
            leaks[f"the saved model {self.saved} was trained on"] = frozenset(
                c.video for c in test.clips if video_digest(c.fingerprint) in self.saved_videos
            )
        for how, videos in leaks.items():
            if videos:
                raise InputError(
                    f"{test.benchmark} tests {a_few(sorted(videos))}, which {how}. "
                    "The roles' benchmarks must share no video."
                )


class Learner(ABC):
    """A subclass with `names` is the method `NAME_STREAMS` of any table, and a study's learner.

    It needs only `scores`. What it cannot do raises `UnavailableError`, and its row says why.
    """

    names: ClassVar[dict[str, str]] = {}  # each with its title
    heads: ClassVar[tuple[str, ...]] = ()  # the values of a row's `head` that mean this learner
    reads_footage: ClassVar[bool] = True
    reads_one_frame: ClassVar[bool] = True  # as an attacker, where the protocol shows no more
    takes_action: ClassVar[bool] = False  # as an attacker, in a row `with_action`
    on_features: ClassVar[bool] = False
    is_network: ClassVar[bool] = False  # in a study, it starts from scratch or a saved model

    def __init__(self, planner: Planner, row: Row) -> None:
        self.planner, self.config, self.graph = planner, planner.config, planner.graph
        self.row, self.name, self.streams = row, row.model or row.method, row.streams or []

    @classmethod
    def prepare(cls, row: Row, config: Config) -> Row:
        """Return the row, with any changes to config that this learner needs."""
        return row

    @classmethod
    def reads_presets_recipe(cls, name: str, config: Config) -> bool:
        """Return whether, in a study, it reads the preset's recipe rather than the study's."""
        return False

    def title(self, fit: Fit | None) -> str:
        """Name what really ran."""
        usual = [self.names[self.name], streams_title(self.streams, self.config.recipe.sensor)]
        return self.row.title or ", ".join(filter(None, usual))

    def fit(self, data: TrainingSet) -> Fit:
        """Plan training. A learner that trains in its scoring job has nothing to plan here."""
        return Fit(data).then([data.clips])

    @abstractmethod
    def scores(self, fit: Fit, test: Selection) -> Path | None:
        """Plan a job that saves `Scores` of the test clips, and return its file."""

    def cues(self, clips: Selection, view: View) -> list[Cue]:
        """Plan vectors of these clips that need no label. With those, it joins an audit's panel."""
        raise self._cannot("join an audit's panel")

    def save(self, fit: Fit, study: str, held_out: list[Path]) -> Path:
        """Plan the folder that `motion-predict` reads. Its folds' scores are `held_out`."""
        raise self._cannot("be saved")

    def zero_shot(self) -> Fit:
        """Return a fit with no `data`, for which `scores` takes the test's own classes."""
        raise self._cannot("classify without labelled clips")

    def episodes(self, base: str, pool: Selection, shots: int) -> tuple[Fit, Path]:
        """Plan a job that fits and scores each episode, and saves `EpisodeScores`."""
        raise self._cannot("be fitted afresh for each episode")

    def cost(self) -> Path:
        raise self._cannot("be profiled")

    def layers(self, base: Selection) -> tuple[Fit, Path]:
        raise self._cannot("list its layers")

    def frames_seen(self, data: TrainingSet) -> int | None:
        """Return how many single frames of a test clip an attacker sees, or None for all of it."""
        stage: Any = getattr(self.config.training, data.stage)
        if not isinstance(stage, Attack) or self.row.view == "clip":
            return None
        return stage.test_frames if stage.repeats or self.row.view else None

    def _blind(self, targets: Sequence[str]) -> bool:
        """Actions differ more than people do, and hide them. `blind_NAME` removes them first."""
        if (blind := self.name.startswith("blind_")) and LABEL in targets:
            raise self._cannot("recognise the actions that it removes")
        return blind

    def _cannot(self, what: str) -> UnavailableError:
        return UnavailableError(f"{self.row.method} cannot {what}")
