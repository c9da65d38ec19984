"""Every config key, with its type. `docs/config.md` says what each is for."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    NonNegativeInt,
    PositiveInt,
    StringConstraints,
    model_validator,
)

from models.cdtd.settings import Dynamics, FewShot, KnownAnswer
from models.settings import (
    Adaptation,
    Architecture,
    Attack,
    Pretraining,
    Share,
    TextEncoder,
    Training,
    Writer,
)
from motion.datasets.settings import Benchmark, Dataset
from motion.errors import InputError
from motion.recipe import Backend, Kind, Recipe, Rgb, RgbStream, Size, Stream
from motion.settings import Settings, suggest
from reports.settings import Published

# Names become parts of paths.
NAME = r"^[A-Za-z0-9][A-Za-z0-9_-]*$"
Name = Annotated[str, StringConstraints(pattern=NAME, max_length=60)]
# One name, or several.
Names = Annotated[list[str], BeforeValidator(lambda v: v if isinstance(v, list | tuple) else [v])]
StageName = Literal[
    "pretrain", "few_shot", "ablation", "adapt", "attack", "graded_attack", "study", "study_attack"
]
RuleName = Literal[
    "render",
    "extract",
    "seal",
    "download",
    "describe",
    "text_bank",
    "features",
    "train",
    "evaluate",
    "experiment",
    "measure",
    "pack",
    "table",
    "figure",
    "html",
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


class Text(Settings):
    """`descriptions` names a file for a benchmark or dataset, or `none` for its labels alone."""

    encoder: TextEncoder
    templates: list[Annotated[str, StringConstraints(pattern=r"\{\}")]] = Field(min_length=1)
    descriptions: dict[str, Path]
    overrides: Path | None
    writer: Writer | None


class FeatureSet(Settings):
    """A published image model; or a pretrained motion `model`; or each dataset's `files`."""

    library: Literal["open_clip", "timm"] | None = None
    name: str | None = None
    weights: str | None = None
    frames: PositiveInt = 16
    size: PositiveInt = 224
    model: str | None = None
    files: dict[str, Names] = {}

    @model_validator(mode="after")
    def _of_one_sort(self) -> Self:
        if sum(map(bool, [self.library, self.model, self.files])) != 1 or (
            self.library and not self.name
        ):
            raise ValueError("give a `library` and a `name`, or a `model`, or `files`")
        return self


class Cdtd(Settings):
    dynamics: Dynamics
    representation: Training
    classifier: Training
    few_shot: FewShot
    held_out_share: Share
    choice_episodes: PositiveInt
    ways: Annotated[int, Field(ge=2)]
    episodes: PositiveInt
    known_answer: KnownAnswer


class Study(Settings):
    """`learners` are `probe`, `cdtd`, `i3d`, `x3d`, or keys of `models`."""

    dataset: str
    sensitive: Names = []
    group: str | None = None
    folds: int = Field(3, ge=2, le=100)
    learners: Annotated[Names, Field(min_length=1)] = ["probe"]
    model_streams: Literal["rgb", "flow", "mhi", "flow_mhi"] = "flow_mhi"
    set: dict[str, Any] = {}


class Report(Settings):
    tables: Names | None
    show_rgb: bool


class Extraction(Settings):
    backend: Backend
    max_failed: Share
    clips_per_job: PositiveInt


class Compute(Settings):
    gpus: NonNegativeInt | Literal["auto"]
    account: str | None
    partition: str | None
    gpu_partition: str | None
    gpu_type: str | None
    qos: str | None
    max_runtime: PositiveInt  # minutes
    max_mem_mb: PositiveInt
    checkpoint_seconds: NonNegativeInt


class Resources(Settings):
    threads: PositiveInt
    mem_mb: PositiveInt
    runtime: PositiveInt  # minutes


class Config(Settings):
    preset: str
    data_root: Path
    seed: NonNegativeInt
    splits: PositiveInt
    roles: Roles
    datasets: dict[Name, Dataset]
    benchmarks: dict[Name, Benchmark]
    recipe: Recipe
    frames: Rgb
    crop: dict[Kind, Size]
    text: Text
    models: dict[Name, Model]
    training: Stages
    ablation: Ablation
    features: dict[Name, FeatureSet]
    cdtd: Cdtd
    studies: dict[Name, Study]
    study_input: dict[str, Any]
    report: Report
    extraction: Extraction
    compute: Compute
    resources: dict[RuleName, Resources]
    published: list[Published]

    def streams(self) -> dict[Kind, Stream]:
        """Return the recipe's streams, and the RGB frames that are framed like them."""
        rgb = RgbStream(**dict(self.frames), fps=self.recipe.fps, fit=self.recipe.fit)
        return self.recipe.streams() | {"rgb": rgb}

    def benchmark(self, name: str) -> Benchmark:
        """Return a benchmark. A dataset's name stands for the view of all of it."""
        return self.benchmarks.get(name) or Benchmark(dataset=name)

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        views = [*self.benchmarks, *self.datasets]
        for name, benchmark in self.benchmarks.items():
            require(benchmark.dataset, list(self.datasets), f"benchmarks.{name}.dataset", "dataset")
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
            for learner in study.learners:
                known = ["probe", "cdtd", "i3d", "x3d", *self.models]
                require(learner, known, f"studies.{name}.learners", "learner")
        return self

    @model_validator(mode="after")
    def _crops_fit(self) -> Self:
        for kind, stream in self.streams().items():
            if any(crop > side for crop, side in zip(self.crop[kind], stream.size, strict=True)):
                raise ValueError(
                    f"crop.{kind}, {self.crop[kind]}, is larger than the stored size, {stream.size}"
                )
        return self


def require(name: str, known: list[str], key: str, what: str) -> None:
    if name not in known:
        raise InputError(f"{key}: there is no {what} {name!r}. {suggest(name, known)}")
