"""Every config key, with its type. `docs/config.md` says what each is for."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, StringConstraints, model_validator

from models.settings import Adaptation, Architecture, Attack, Pretraining, Share, TextEncoder
from motion.datasets.settings import Benchmark, Dataset
from motion.recipe import Backend, Kind, Recipe, Rgb, RgbStream, Size, Stream
from motion.settings import Settings, suggest
from reports.settings import Metric, Published

# Names become parts of paths.
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$", max_length=60)]
Stage = Literal["pretrain", "adapt", "attack"]
Role = Literal["first_domain", "second_domain", "graded_privacy"]


class Roles(Settings):
    """`pretraining` is a benchmark, `none`, or the folder of a saved model for each model's id."""

    pretraining: str | dict[str, Path] | None
    first_domain: str
    second_domain: str
    graded_privacy: str


class Model(Architecture):
    """`training` holds the settings in which this model differs from a stage's."""

    training: dict[Stage, dict[str, Any]] = {}

    @property
    def architecture(self) -> Architecture:
        return Architecture(**self.model_dump(exclude={"training"}))


class Stages(Settings):
    pretrain: Pretraining
    adapt: Adaptation
    attack: Attack


class Text(Settings):
    encoder: TextEncoder
    templates: list[Annotated[str, StringConstraints(pattern=r"\{\}")]] = Field(min_length=1)
    descriptions: dict[str, Path]


class Extraction(Settings):
    backend: Backend
    max_failed: Share
    clips_per_job: PositiveInt


class Compute(Settings):
    gpus: Annotated[int, Field(ge=0, le=1)] | Literal["auto"]
    account: str | None
    partition: str | None
    gpu_partition: str | None
    gpu_type: str | None
    qos: str | None


class Resources(Settings):
    threads: PositiveInt
    mem_mb: PositiveInt
    runtime: PositiveInt  # minutes


RuleName = Literal[
    "render", "extract", "seal", "download", "text_bank", "train", "evaluate", "table"
]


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
    def _holds_together(self) -> Self:
        for name, benchmark in self.benchmarks.items():
            _require(
                benchmark.dataset, list(self.datasets), f"benchmarks.{name}.dataset", "dataset"
            )
        for role, name in self.roles:
            if isinstance(name, str) and (role, name.lower()) != ("pretraining", "none"):
                _require(name, [*self.benchmarks, *self.datasets], f"roles.{role}", "benchmark")
        for name in self.text.descriptions:
            _require(name, [*self.benchmarks, *self.datasets], "text.descriptions", "benchmark")
        for name in self.roles.pretraining if isinstance(self.roles.pretraining, dict) else ():
            _require(name, list(self.models), "roles.pretraining", "model")
        for kind, stream in self.streams().items():
            if any(crop > side for crop, side in zip(self.crop[kind], stream.size, strict=True)):
                raise ValueError(
                    f"crop.{kind}, {self.crop[kind]}, is larger than the stored size, {stream.size}"
                )
        return self


def _require(name: str, known: list[str], key: str, what: str) -> None:
    if name not in known:
        raise ValueError(f"{key}: there is no {what} {name!r}. {suggest(name, known)}")


class Row(Settings):
    """A baseline's id, or a key of `models`."""

    method: str


class Column(Settings):
    """A task over roles. `setting` and `heading` may hold `{source}`, `{target}`, `{attribute}`."""

    task: Literal["adapt", "attack"]
    source: Role | None = None
    target: Role
    setting: str
    heading: str | None = None
    metrics: list[Metric] = Field(min_length=1)
    each_attribute: bool = False
    without: list[str] = []


class TableLayout(Settings):
    """A file in `config/tables/`."""

    title: str
    notes: list[str] = []
    rows: list[Row]
    columns: list[Column]
