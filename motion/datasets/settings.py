"""How config describes a dataset, and a benchmark over it."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from motion.core.settings import Name, Names, Settings, require
from motion.synthetic.catalogue import Synthetic

_GENERATED = "Demo results, from generated footage ({}). They say nothing of real benchmarks."

# Some of its videos had left YouTube before any copy was made.
KINETICS_MAX_MISSING = 0.2

Format = Literal[
    "table", "folders", "ucf101", "hmdb51", "kinetics", "something", "tc_clip", "trx", "synthetic"
]


class Lists(Settings):
    """Files that list clips. `root` is under `data_root`, and the other paths are under `root`.

    A path that is left out is where the format's publisher puts it. `keep` lists the attribute
    values of a table that stay as they are written, such as `NA` for North America.
    """

    format: Format = "table"
    root: str | None = None
    lists: str | None = None
    train: str | None = None
    val: str | None = None
    test: str | None = None
    labels: str | None = None
    keep: Names = []


class Dataset(Lists):
    """A ready `store`, a folder or an address, stands in for the videos."""

    videos: str | None = None
    store: str | None = None
    max_missing: float = Field(default=0.0, ge=0, le=1)
    synthetic: Synthetic | None = None

    @model_validator(mode="before")
    @classmethod
    def _kinetics_is_never_whole(cls, keys: Any) -> Any:
        if isinstance(keys, dict) and keys.get("format") == "kinetics":
            return {"max_missing": KINETICS_MAX_MISSING} | keys
        return keys

    @model_validator(mode="after")
    def _generated_or_not(self) -> Self:
        if (self.format == "synthetic") != (self.synthetic is not None):
            raise ValueError("`format: synthetic` and the `synthetic` settings go together")
        return self


class Annotations(Settings):
    format: Literal["stprivacy", "pa_hmdb51"]
    path: str


class Folds(Settings):
    """Seeded folds, in place of a dataset's own splits.

    Each value of the attribute `stratify` is spread over the folds, so it is on both sides.
    Each value of the attribute `group` is tested in one fold, so it is never on both.
    """

    count: int = Field(3, ge=2, le=100)
    seed: NonNegativeInt = 0
    stratify: str | None = None
    group: str | None = None


class Benchmark(Settings):
    """A view of a dataset. With no `classes` it has all; with no `attributes`, all there are.

    A split trains on no clip that shares a value of the attribute `apart` with a test clip.
    With `draws`, the splits are so many choices of `per_class` training clips of the first.
    `only` names the clips to keep of all these. A class that is left with none is dropped.
    """

    dataset: str
    lists: Lists | None = None
    classes: dict[str, list[str] | str] | list[str] | None = None
    annotations: Annotations | None = None
    attributes: list[str] | None = None
    folds: Folds | None = None
    apart: str | None = None
    per_class: PositiveInt | None = None
    draws: int | None = Field(default=None, ge=1, le=100)
    only: Names | None = None
    mirror: list[tuple[str, str]] = []

    @model_validator(mode="after")
    def _something_to_draw(self) -> Self:
        if self.draws and not self.per_class:
            raise ValueError("`draws` needs `per_class`, the number of clips to draw")
        return self


class Sources(Settings):
    """All the datasets and benchmarks that there are."""

    data_root: Path
    datasets: dict[Name, Dataset]
    benchmarks: dict[Name, Benchmark]

    def benchmark(self, name: str) -> Benchmark:
        """Return a benchmark. A dataset's name stands for the view of all of it."""
        return self.benchmarks.get(name) or Benchmark(dataset=name)

    def demo_warning(self, datasets: list[str]) -> str | None:
        names = " + ".join(name for name in datasets if self.datasets[name].synthetic)
        return _GENERATED.format(names) if names else None

    @model_validator(mode="after")
    def _datasets_exist(self) -> Self:
        for name, benchmark in self.benchmarks.items():
            require(benchmark.dataset, list(self.datasets), f"benchmarks.{name}.dataset", "dataset")
        return self
