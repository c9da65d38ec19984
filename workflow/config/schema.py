"""Every config key, with its type. `docs/config.md` says what each is for."""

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
    model_validator,
)

from models.cdtd.settings import CdtdSettings
from models.core.settings import Adaptation, Architecture, Attack, Pretraining, Share, Text
from models.features.settings import FrozenEncoder
from motion.core.settings import Name, Names, Settings, require
from motion.datasets.settings import Sources
from motion.extraction.backends import BackendChoice
from motion.streams.base import Size
from motion.streams.flow import Strength
from motion.streams.kinds import STREAM_SETS, Kind, RgbStream, Stream
from motion.streams.recipe import Recipe
from motion.streams.rgb import Rgb
from motion.video.sensors.base import SensorName
from reports.settings import Published
from workflow.jobs.patterns import RULES

StageName = Literal[
    "pretrain", "few_shot", "ablation", "adapt", "attack", "graded_attack", "study", "study_attack"
]


class Roles(Settings):
    """`pretraining` is a benchmark, `none`, or the folder of a saved model for each model's id."""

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


class Model(Architecture):
    """`training` holds the settings in which this model differs from a stage's."""

    padding: Literal["symmetric", "same"] = "same"
    absent_stream: Literal["ignored", "zeros"] = "zeros"
    training: dict[StageName, dict[str, Any]] = {}

    @property
    def architecture(self) -> Architecture:
        return Architecture(**self.model_dump(exclude={"training"}))


class Stages(Settings):
    pretrain: Pretraining
    few_shot: Pretraining
    ablation: Pretraining
    adapt: Adaptation
    attack: Attack
    graded_attack: Attack
    study: Pretraining
    study_attack: Attack


class Ablation(Settings):
    shots: PositiveInt
    seeds: PositiveInt


class Study(Settings):
    """`learners` are names from `workflow/learners/`, or keys of `models`.

    `recipe` is a name, a file or a recipe's keys. `size` is the side of all that learners read.
    """

    dataset: str
    sensitive: Names = []
    group: str | None = None  # or `none`; default: the column that names people
    recording: str | None = None
    folds: int = Field(3, ge=2, le=100)
    split: bool = False
    learners: Annotated[Names, Field(min_length=1)] = ["descriptors", "probe"]
    model_streams: str | None = None  # default: all the motion that the study has
    recipe: str | dict[str, Any] | None = None
    sensor: SensorName | None = None  # default: the recipe's
    strength: Strength | None = None  # default: the recipe's
    sweep: Annotated[list[Strength], Field(max_length=12)] = []
    size: Annotated[int, Field(ge=16, le=1024)] | None = None
    set: dict[str, Any] = {}


class Auditing(Settings):
    """`attackers` are the learners of the panel. A study adds those of its own that can join."""

    attackers: Annotated[Names, Field(min_length=1)]
    not_in_tables: Names = []  # those that only an audit has time for
    permutations: int = Field(ge=19, le=9999)  # a study of many columns takes more


class Report(Settings):
    """`min_fit` is the share of the way from chance to 100% that a network must go."""

    tables: Names | None
    show_rgb: bool
    min_fit: Share


class Extraction(Settings):
    backend: BackendChoice
    max_failed: Share
    clips_per_job: PositiveInt


def _sbatch_options(texts: list[str]) -> list[str]:
    words = [word for text in texts for word in shlex.split(text)]
    if words and not words[0].startswith("-"):
        raise ValueError(f"{words[0]} is no option of sbatch, such as --reservation=lab")
    if taken := list(filter(_SNAKEMAKES_OWN.match, words)):
        raise ValueError(f"with {taken[0]}, Snakemake could not start or follow its jobs")
    return words


_SNAKEMAKES_OWN = re.compile(
    r"-[JoDaWQ]|--(job-name|output|chdir|array|wrap|wait|quiet|test-only|export)(=|$)"
)
Options = Annotated[
    Names,
    BeforeValidator(lambda value: value or []),
    AfterValidator(_sbatch_options),
    PlainSerializer(shlex.join),
]


class Compute(Settings):
    gpus: NonNegativeInt | Literal["auto"]
    account: str | None
    partition: str | None
    gpu_partition: str | None
    gpu_type: str | None
    qos: str | None
    constraint: str | None
    sbatch: Options
    gpu_sbatch: Options  # for jobs with a GPU, after the others
    max_runtime: PositiveInt  # minutes
    max_mem_mb: PositiveInt
    checkpoint_seconds: NonNegativeInt


class Resources(Settings):
    threads: PositiveInt
    mem_mb: PositiveInt
    runtime: PositiveInt  # minutes


class Config(Sources):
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
    studies: dict[Name, Study]
    study_input: dict[str, Any]
    audit: Auditing
    report: Report
    extraction: Extraction
    compute: Compute
    resources: dict[str, Resources]
    published: list[Published]

    def streams(self) -> dict[Kind, Stream]:
        """Return the recipe's streams, and the RGB frames that are framed like them."""
        rgb = RgbStream(**dict(self.frames), **self.recipe.framing())
        return self.recipe.streams() | {rgb.kind: rgb}

    def benchmarks_of(self, role: str | None, where: str) -> list[str]:
        """Return a role's benchmarks. A benchmark's own name will do as well."""
        if role is None:
            return [""]
        roles = {name: names for name, names in self.roles if isinstance(names, list)}
        require(role, [*roles, *self.benchmarks, *self.datasets], where, "role or benchmark")
        return roles.get(role, [role])

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        views = [*self.benchmarks, *self.datasets]
        for role, names in self.roles:
            for name in names if isinstance(names, list) else ():
                require(name, views, f"roles.{role}", "benchmark")
        pretraining = self.roles.pretraining
        if isinstance(pretraining, str) and pretraining.lower() != "none":
            require(pretraining, views, "roles.pretraining", "benchmark")
        for name in pretraining if isinstance(pretraining, dict) else ():
            require(name, list(self.models), "roles.pretraining", "model")
        for name in self.text.descriptions:
            require(name, views, "text.descriptions", "benchmark")
        for name, features in self.features.items():
            if features.model:
                require(features.model, list(self.models), f"features.{name}.model", "model")
            for dataset in features.files:
                require(dataset, list(self.datasets), f"features.{name}.files", "dataset")
        for name, study in self.studies.items():
            require(study.dataset, views, f"studies.{name}.dataset", "dataset")
            if (streams := study.model_streams) is not None:
                require(streams, list(STREAM_SETS), f"studies.{name}.model_streams", "choice")
        for name in self.resources:
            require(name, list(RULES), "resources", "rule")
        return self

    @model_validator(mode="after")
    def _crops_fit(self) -> Self:
        for kind, stream in self.streams().items():
            if any(crop > side for crop, side in zip(self.crop[kind], stream.size, strict=True)):
                raise ValueError(
                    f"crop.{kind}, {self.crop[kind]}, is larger than the stored size, {stream.size}"
                )
        return self
