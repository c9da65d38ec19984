"""Every config key, with its type. `docs/reference/config.md` says what each is for."""

import re
import shlex
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeInt,
    PlainSerializer,
    PositiveInt,
    StringConstraints,
    model_validator,
)

from models.backbones.settings import Architecture
from models.cdtd.settings import CdtdSettings
from models.features.settings import FrozenEncoder
from models.text.settings import Text
from models.training.settings import Adaptation, Attack, Pretraining, Share
from motion.core.settings import Name, Names, Settings, require
from motion.datasets.settings import DataConfig
from motion.extraction.backends import BackendChoice
from motion.streams.base import Size
from motion.streams.flow import Strength
from motion.streams.kinds import STREAM_SETS, Kind, RgbStream, Stream
from motion.streams.recipe import Recipe
from motion.streams.rgb import Rgb
from motion.video.sensors.base import SensorName
from reports.specs.published import PublishedFigures
from workflow.jobs.patterns import RULES

StageName = Literal[
    "pretrain", "few_shot", "ablation", "adapt", "attack", "graded_attack", "study", "study_attack"
]
ClassName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Roles(Settings):
    """The benchmarks that the tables are about. A table names a role, and a preset binds it.

    `pretraining` is a benchmark, `none`, or the folder of a saved model for each key of `models`.
    """

    pretraining: str | dict[str, Path] | None
    first_domain: Names
    second_domain: Names
    graded_privacy: Names
    zero_shot: Names
    few_shot: Names
    compositional_base: Names
    compositional: Names
    transfer_base: Names
    all_way: Names
    compared: Names
    cross_dataset: Names
    temporal_base: Names
    temporal: Names
    spatial_base: Names
    spatial: Names

    def benchmark_lists(self) -> dict[str, list[str]]:
        """Return the benchmarks of each role but `pretraining`."""
        return {role: names for role, names in self if role != "pretraining"}


class Model(Architecture):
    """An entry of `models`. `training` has the settings in which it differs from each stage's."""

    padding: Literal["symmetric", "same"] = "same"
    absent_stream: Literal["ignored", "zeros"] = "zeros"
    training: dict[StageName, dict[str, Any]] = {}

    @property
    def architecture(self) -> Architecture:
        """The network alone, without how it is trained."""
        return Architecture(**self.model_dump(exclude={"training"}))


class Stages(Settings):
    """The key `training`: how networks are trained in each stage."""

    pretrain: Pretraining
    few_shot: Pretraining
    ablation: Pretraining
    adapt: Adaptation
    attack: Attack
    graded_attack: Attack
    study: Pretraining
    study_attack: Attack


class Ablation(Settings):
    """How many clips of each class the task `train` learns from, and how often it is repeated."""

    shots: PositiveInt
    seeds: PositiveInt


class Timeline(Settings):
    """The key `timeline`. Its `size` is that of `StepSettings`."""

    size: int = Field(ge=32, le=256)


class Study(Settings):
    """An entry of `studies`: what to find out about a lab's own dataset.

    Attributes:
        dataset: A dataset or a benchmark.
        sensitive: The columns to attack.
        group: The column whose values no fold shares, or `none`. By default it is that of people.
        recording: A column that names the recording, which attacks keep apart too.
        split: Whether to use the dataset's own split, in place of `folds`.
        learners: Names from `workflow/learners/`, or keys of `models`. The first is saved. Where
            the clips are intervals of recordings, the default is `timeline` and `descriptors`.
        background: The timeline's class for the time that has no label.
        model_streams: What the saved model reads. By default it reads all the study's motion.
        recipe: A recipe's name, its file, or its keys.
        sensor: What filmed the clips, if the recipe does not say.
        strength: The strength of protection, in place of the recipe's.
        sweep: Further strengths to compare.
        size: The side, in pixels, of all that learners read.
        set: Dotted config keys to change for this study alone.
    """

    dataset: str
    sensitive: Names = []
    group: str | None = None
    recording: str | None = None
    folds: int = Field(3, ge=2, le=100)
    split: bool = False
    learners: Annotated[Names, Field(min_length=1)] = ["descriptors", "probe"]
    background: ClassName | None = None
    model_streams: str | None = None
    recipe: str | dict[str, Any] | None = None
    sensor: SensorName | None = None
    strength: Strength | None = None
    sweep: Annotated[list[Strength], Field(max_length=12)] = []
    size: Annotated[int, Field(ge=16, le=1024)] | None = None
    set: dict[str, Any] = {}

    @property
    def names_learners(self) -> bool:
        """Whether the user has chosen its `learners`."""
        return "learners" in self.model_fields_set


class AuditSettings(Settings):
    """The key `audit`.

    Attributes:
        attackers: The learners of the panel. A study adds those of its own that can join.
        not_in_tables: Those of them that are too slow for other tasks, where `combined` and
            `strongest` go without them. The task `audit` always uses all.
        permutations: How many times the values are permuted to find a p-value. A study raises
            this where its correction for many tests needs smaller p-values.
        together: Whether one job attacks all the recipe's streams of motion, and each alone, so
            that no cue is fitted twice. A study sets this, since it shows them all.
    """

    attackers: Annotated[Names, Field(min_length=1)]
    not_in_tables: Names = []
    permutations: int = Field(ge=19, le=9999)
    together: bool = False


class Report(Settings):
    """The key `report`.

    Attributes:
        tables: Those that `results/report.html` holds, or None for all.
        show_rgb: Whether figures may show the clips' own frames.
        min_fit: The share of the way from chance to 100% that a network must go on its training
            clips, to count as having learnt.
    """

    tables: Names | None
    show_rgb: bool
    min_fit: Share


class Extraction(Settings):
    """How stores are filled. `max_failed` is the share of the clips that may be skipped."""

    backend: BackendChoice
    max_failed: Share
    clips_per_job: PositiveInt


_RESERVED_SBATCH_OPTION = re.compile(
    r"-[JoDaWQ]|--(job-name|output|chdir|array|wrap|wait|quiet|test-only|export)(=|$)"
)


def _sbatch_options(texts: list[str]) -> list[str]:
    """Split a user's options into words, and refuse those that Snakemake sets or relies on."""
    words = []
    for text in texts:
        words += shlex.split(text)
    if words and not words[0].startswith("-"):
        raise ValueError(f"{words[0]} is no option of sbatch, such as --reservation=lab")
    for word in words:
        if _RESERVED_SBATCH_OPTION.match(word):
            raise ValueError(f"with {word}, Snakemake could not start or follow its jobs")
    return words


SbatchOptions = Annotated[
    Names,
    BeforeValidator(lambda value: value or []),
    AfterValidator(_sbatch_options),
    PlainSerializer(shlex.join),
]


class Compute(Settings):
    """The site: its GPUs, and its cluster's names and limits."""

    gpus: NonNegativeInt | Literal["auto"]
    account: str | None
    partition: str | None
    gpu_partition: str | None
    gpu_type: str | None
    qos: str | None
    constraint: str | None
    sbatch: SbatchOptions
    gpu_sbatch: SbatchOptions  # for jobs with a GPU, after the others
    max_runtime: PositiveInt  # minutes
    max_mem_mb: PositiveInt
    checkpoint_seconds: NonNegativeInt
    compile: bool


class Resources(Settings):
    """What a job of one rule asks for at its first attempt."""

    threads: PositiveInt
    mem_mb: PositiveInt
    runtime: PositiveInt  # minutes


class Config(DataConfig):
    """The whole config. It inherits the keys `data_root`, `datasets` and `benchmarks`."""

    preset: str
    seed: NonNegativeInt
    splits: PositiveInt
    roles: Roles
    recipe: Recipe
    frames: Rgb
    crop: dict[Kind, Size]
    text: Text
    models: dict[Name, Model]
    training: Stages
    ablation: Ablation
    features: dict[Name, FrozenEncoder]
    cdtd: CdtdSettings
    timeline: Timeline
    studies: dict[Name, Study]
    study_input: dict[str, Any]
    audit: AuditSettings
    report: Report
    extraction: Extraction
    compute: Compute
    resources: dict[str, Resources]
    published: list[PublishedFigures]

    def streams(self) -> dict[Kind, Stream]:
        """Return the recipe's streams, and the RGB frames that are framed like them."""
        rgb = RgbStream(**dict(self.frames), **self.recipe.resolved_framing())
        return self.recipe.streams() | {rgb.kind: rgb}

    def benchmarks_of(self, role: str | None, where: str) -> list[str]:
        """Return the benchmarks that a role is bound to.

        Args:
            role: A role, or a benchmark's own name. None gives one empty name.
            where: What names the role, for the message if there is none of that name.
        """
        if role is None:
            return [""]
        roles = self.roles.benchmark_lists()
        require(role, [*roles, *self._benchmark_names()], where, "role or benchmark")
        return roles.get(role, [role])

    def has_private_name(self, dataset: str) -> bool:
        """Tell whether a dataset is a study's own footage.

        That is named after a file or a folder, which may be a person's, so results do not name it.
        """
        studied = {self.benchmark(study.dataset).dataset for study in self.studies.values()}
        return dataset in studied and self.datasets[dataset].format_class.is_user_footage()

    def public_name(self, dataset: str) -> str:
        """Return what to call a dataset in the reason for an unavailable figure."""
        return "the dataset" if self.has_private_name(dataset) else dataset

    def _benchmark_names(self) -> list[str]:
        """A dataset's name stands for the benchmark of all its clips."""
        return [*self.benchmarks, *self.datasets]

    @model_validator(mode="after")
    def _roles_are_bound(self) -> Self:
        for role, names in self.roles.benchmark_lists().items():
            for name in names:
                require(name, self._benchmark_names(), f"roles.{role}", "benchmark")
        pretraining = self.roles.pretraining
        if isinstance(pretraining, dict):
            for name in pretraining:
                require(name, list(self.models), "roles.pretraining", "model")
        elif pretraining is not None and pretraining.lower() != "none":
            require(pretraining, self._benchmark_names(), "roles.pretraining", "benchmark")
        return self

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        benchmarks = self._benchmark_names()
        for name in self.text.descriptions:
            require(name, benchmarks, "text.descriptions", "benchmark")
        for name, features in self.features.items():
            if features.model:
                require(features.model, list(self.models), f"features.{name}.model", "model")
            for dataset in features.files:
                require(dataset, list(self.datasets), f"features.{name}.files", "dataset")
        for name, study in self.studies.items():
            require(study.dataset, benchmarks, f"studies.{name}.dataset", "dataset")
            if study.model_streams is not None:
                key = f"studies.{name}.model_streams"
                require(study.model_streams, list(STREAM_SETS), key, "choice")
        for name in self.resources:
            require(name, list(RULES), "resources", "rule")
        return self

    @model_validator(mode="after")
    def _crops_fit(self) -> Self:
        for kind, stream in self.streams().items():
            crop = self.crop[kind]
            if crop[0] > stream.size[0] or crop[1] > stream.size[1]:
                raise ValueError(
                    f"crop.{kind}, {crop}, is larger than the stored size, {stream.size}"
                )
        return self
