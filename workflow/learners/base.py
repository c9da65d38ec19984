"""The interface of a learner: anything that learns from clips, and then scores others.

A learner computes nothing itself. A task chooses clips and calls its methods while the workflow is
planned. Each method adds jobs to the plan, and returns the paths that those will write:

    fit = learner.fit(TrainingSet(...))   # plans any training
    scores = learner.scores(fit, test)    # plans a job that saves `Scores`

To add a learner, put one file in this package, with a subclass of `Learner` that has `names` and
`scores`. Its job may be in the same file, as in `tests/toy_learner.py`, or in `models/`, as ours
are.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple, Self

from models.audit.settings import Cue
from models.backbones.settings import Architecture
from models.networks.settings import NetworkConfig
from models.training.settings import Attack
from motion.audit.attackers.base import ClipOrFrame
from motion.core.clips import video_digest
from motion.core.errors import InputError, UnavailableError, a_few
from motion.core.scores import LABEL
from motion.datasets.benchmarks.selection import Selection
from motion.streams.kinds import streams_title
from workflow.config.rows import Row
from workflow.config.schema import Config, StageName
from workflow.data.planner import Planner


class TrainingSet(NamedTuple):
    """What a task gives a learner to learn from.

    Attributes:
        stage: The section of the config's `training` that applies.
        clips: The labelled clips.
        targets: What to predict of them: `label`, which is the action, or some attributes.
        unlabelled: Clips of the test's domain, to which a learner may adapt.
        base: A benchmark of other classes, which a few-shot learner may learn from first.
        group: The attribute to keep apart, where a learner chooses its settings on these clips.
        left_out: The benchmark's classes that these clips lack on purpose.
        start: Whether a network starts from `scratch`, from its `pretrained` model, or by default
            as its paper has it.
        is_attack: Whether the row is an attacker's, whose title may say what it was shown.
        background: For a timeline, the class of the time that has no label.
        all_folds: In cross-validation, the training clips of every fold, with `clips` among them.
            A learner may share work between the folds, but must learn from `clips` alone.
    """

    stage: StageName
    clips: Selection
    targets: Sequence[str] = (LABEL,)
    unlabelled: Selection | None = None
    base: str | None = None
    group: str | None = None
    left_out: frozenset[str] = frozenset()
    start: Literal["scratch", "pretrained"] | None = None
    is_attack: bool = False
    background: str | None = None
    all_folds: Sequence[Selection] = ()

    def check_values(self) -> None:
        """Raise `InputError` unless some target has two or more values among the clips."""
        if all(len(self.clips.labelled_by(target).classes) < 2 for target in self.targets):
            raise InputError(
                f"{self.clips.benchmark}: a split would train on one value of {self.targets[0]}. "
                "It needs more clips, or groups, of each."
            )


class Fit(NamedTuple):
    """The record of a planned training: what it makes, and all that it learns from.

    Attributes:
        data: The training set, or None for a fit that has no labels of the test's classes.
        models: The folders of the trained models. A learner that trains as it scores has none.
        seen: All clips that it learns from, in pretraining too, with the latest last.
        runs: The folders of all its training jobs, with the latest last.
        initial_digest: The digest of the user's saved model that it starts from, if it does.
        initial_videos: The digests of the videos that that model was trained on.
        initial_classes: That model's classes.
        initial_architecture: That model's architecture.
    """

    data: TrainingSet | None = None
    models: tuple[Path, ...] = ()
    seen: tuple[Selection, ...] = ()
    runs: tuple[Path, ...] = ()
    initial_digest: str = ""
    initial_videos: frozenset[str] = frozenset()
    initial_classes: tuple[str, ...] = ()
    initial_architecture: Architecture | None = None

    @property
    def model(self) -> Path | None:
        """The first of `models`, if there is any."""
        return self.models[0] if self.models else None

    @property
    def has_training_set(self) -> bool:
        """Whether it comes from `Learner.fit`. A zero-shot fit has none, and nor has an audit."""
        return self.data is not None

    def followed_by(self, seen: Sequence[Selection], models: Sequence[Path] = ()) -> Self:
        """Return this fit after one more stage of training.

        Args:
            seen: The clips that the stage learns from.
            models: The folders of the models that it makes. They take the place of earlier ones.
        """
        runs = [model.parent for model in models]
        return self._replace(
            models=tuple(models) or self.models,
            seen=(*self.seen, *seen),
            runs=(*self.runs, *runs),
        )

    def continued_as(self, network: NetworkConfig) -> NetworkConfig:
        """Return a network that goes on from this fit. A saved model keeps its architecture."""
        architecture = self.initial_architecture or network.architecture
        return network.model_copy(update={"architecture": architecture})

    def check_unseen(self, test: Selection) -> None:
        """Raise `InputError` if this fit has learnt from any video of the test clips."""
        for seen in self.seen:
            if seen.dataset == test.dataset and not seen.videos.isdisjoint(test.videos):
                leaked = seen.videos & test.videos
                raise _leak_error(test, leaked, f"training on {seen.benchmark} would have seen")
        if self.initial_videos:
            leaked = frozenset(
                clip.video
                for clip in test.clips
                if video_digest(clip.fingerprint) in self.initial_videos
            )
            if leaked:
                raise _leak_error(
                    test, leaked, f"the saved model {self.initial_digest} was trained on"
                )


def _leak_error(test: Selection, videos: frozenset[str], cause: str) -> InputError:
    return InputError(
        f"{test.benchmark} tests {a_few(sorted(videos))}, which {cause}. "
        "The roles' benchmarks must share no video."
    )


class Learner(ABC):
    """Plans the jobs of one row of a table.

    A subclass needs only `names` and `scores`. With the name `probe`, it is then the methods
    `probe_flow`, `probe_rgb` and so on in any table, an attacker, and a study's learner `probe`.
    Each further method that it overrides opens one more use. Where it cannot do what a task asks,
    it raises `self.cannot(...)`, and its row in the table says why.

    Attributes:
        planner: Plans the data that its jobs read, as in `planner.source(streams, clips)`.
        graph: Takes its jobs, as in `graph.run(rule, name, module, spec)`.
        config: The config, with the changes that the row and the column make.
        row: The table's row.
        name: Which of `names` the row asks for.
        streams: The kinds of stream that it reads.
    """

    # The names that it answers to, each with its title in tables.
    names: ClassVar[dict[str, str]] = {}
    # The values of a row's `head` that mean this learner.
    heads: ClassVar[tuple[str, ...]] = ()
    # False for a baseline, which needs no stream.
    reads_footage: ClassVar[bool] = True
    # Set this if, as an attacker, it sees no more than `frames_seen` and the `view` of `cues`
    # allow. Otherwise its title says "whole clip", and it joins no panel on single frames.
    honours_frames_seen: ClassVar[bool] = False
    # Whether it can be told each clip's action as an attacker, in a row `with_action`.
    takes_action: ClassVar[bool] = False
    # Whether a row's `features` chooses the frozen encoder that it reads.
    on_features: ClassVar[bool] = False
    # Whether it is a network, which a study trains from scratch or from a saved model.
    is_network: ClassVar[bool] = False

    def __init__(self, planner: Planner, row: Row) -> None:
        self.planner = planner
        self.graph = planner.graph
        self.config = planner.config
        self.row = row
        self.name = row.model or row.method
        self.streams = row.streams or []

    # Training and scoring, which most tasks use.

    def fit(self, data: TrainingSet) -> Fit:
        """Plan training.

        By default no job is planned, which suits a learner that trains in its scoring job.

        Returns:
            A fit with this `data`. Its `seen` must have every clip that is learnt from, since the
            task checks by it that no test video is among them.
        """
        return Fit(data).followed_by([data.clips])

    @abstractmethod
    def scores(self, fit: Fit, test: Selection) -> Path | None:
        """Plan a job that scores test clips.

        Args:
            fit: What `fit` or `zero_shot` returned.
            test: The clips to score. The job must not be told their labels.

        Returns:
            The file in which the job saves `Scores`, for each of `fit.data.targets`. Only a
            baseline returns None.
        """

    # Further uses. Each is unavailable until it is overridden.

    def save(self, fit: Fit, study: str, held_out: list[Path]) -> Path:
        """Plan a study's model, as a job of the rule `pack`.

        The job must write a kind of model that `motion/predict/saved/` can open. That package says
        how to add a kind. For a model made with torch, `models/export/` has the job.

        Args:
            fit: What `fit` returned for all the study's clips.
            study: The study's name, which is the job's too.
            held_out: The `Scores` of the study's folds, which set the threshold for `unknown`.

        Returns:
            The folder that `motion-predict` reads.
        """
        raise self.cannot("be saved")

    def fit_timeline(self, data: TrainingSet) -> Fit:
        """Plan training on the whole recordings that some clips are intervals of.

        Returns:
            A fit for which `scores` plans the `TimelineScores` of the test clips' recordings.
        """
        raise self.cannot("label whole recordings")

    def cues(self, clips: Selection, view: ClipOrFrame) -> list[Cue]:
        """Plan vectors of some clips, by which this learner joins an audit's panel of attackers.

        Args:
            clips: The audited clips. The vectors must not depend on their labels or attributes.
            view: Whether the attacker sees a whole `clip`, or one `frame` of it.

        Returns:
            A cue for each stream, or several. The panel fits its own classifiers to them.
        """
        raise self.cannot("join an audit's panel")

    def zero_shot(self) -> Fit:
        """Plan a classifier that needs no labelled clip of the test's classes.

        Returns:
            A fit with no `data`. For that, `scores` takes the classes of the test's benchmark.
        """
        raise self.cannot("classify without labelled clips")

    def episodes(self, base: str, pool: Selection, shots: int) -> tuple[Fit, Path]:
        """Plan a job that draws few-shot episodes, and is fitted afresh to each.

        Args:
            base: A benchmark of other classes, which may be learnt from first.
            pool: The clips from which each episode draws its support and its queries.
            shots: The number of support clips of each class.

        Returns:
            The fit that all episodes start from, and the file of their `EpisodeScores`.
        """
        raise self.cannot("be fitted afresh for each episode")

    def cost(self) -> Path:
        """Plan a job that measures the model's size and speed, and return its `Measurements`."""
        raise self.cannot("be profiled")

    def layers(self, base: Selection) -> tuple[Fit, Path]:
        """Plan a job that lists the layers of a model.

        Args:
            base: The clips that the model is trained on.

        Returns:
            The model's fit, and the file of `Measurements` with each layer's shape.
        """
        raise self.cannot("list its layers")

    # How it is set up and named. The defaults suit most learners.

    @classmethod
    def prepare(cls, row: Row, config: Config) -> Row:
        """Return the row to build this learner from. Its `set` may gain changes to the config."""
        return row

    @classmethod
    def reads_presets_recipe(cls, name: str, config: Config) -> bool:
        """Tell whether a study gives the learner `name` the preset's recipe in place of its own."""
        return False

    def title(self, fit: Fit | None) -> str:
        """Return the row's title, which says what really ran. An unavailable row has no `fit`."""
        title = self.row.title
        if not title:
            title = self.names[self.name]
            if self.streams:
                title += f", {streams_title(self.streams, self.config.recipe.sensor)}"
        return title + self.view_remark(fit)

    def encoder_title(self, fit: Fit | None) -> str:
        """Return the frozen encoder that the title names after "on", or nothing if it has none."""
        return ""

    # For subclasses to call.

    def frames_seen(self, data: TrainingSet) -> int | None:
        """Return how many single frames of a test clip an attacker may see, or None for all of it.

        The row's `view` decides, or else the stage.
        """
        stage = getattr(self.config.training, data.stage)
        if not isinstance(stage, Attack) or self.row.view == "clip":
            return None
        if self.row.view == "frame" or stage.repeats:
            return stage.test_frames
        return None

    def view_remark(self, fit: Fit | None) -> str:
        """Return what a title must add if this learner sees more than `frames_seen`, or nothing."""
        if not self.honours_frames_seen and fit and fit.data and self.frames_seen(fit.data):
            return " (whole clip)"
        return ""

    def cannot(self, action: str) -> UnavailableError:
        """Return the error to raise where this learner cannot do something, such as `be saved`."""
        return UnavailableError(f"{self.row.method} cannot {action}")
