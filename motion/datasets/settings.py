"""How config describes a dataset, and a benchmark over it."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from motion.core.settings import Name, Names, Settings, require, suggest
from motion.datasets.formats import all_formats
from motion.datasets.formats.base import Format
from motion.synthetic.clips import Synthetic

_DEMO_WARNING = "Demo results, from generated footage ({}). They say nothing of real benchmarks."
_LIST_KEYS = {"lists", "train", "val", "test", "labels"}
_TABLE_KEYS = {"columns", "sheet"}
OPTION_KEYS = {"subject", "tier", "frame_rate", *_TABLE_KEYS}
_TABLE_ADVICE = "That is for a clip table."
_ANNOTATION_ADVICE = "That is for files as BORIS, ELAN and Label Studio save them."


def _check_format(name: str) -> str:
    if name not in all_formats():
        raise ValueError(f"there is no format {name!r}. {suggest(name, list(all_formats()))}")
    return name


class Lists(Settings):
    """Files that list clips. A path that is left out is where the format expects it.

    Attributes:
        format: The `name` of a class in `motion.datasets.formats`.
        root: A folder under `data_root`. The other paths are under this one.
        lists: A clip table, or a publisher's folder of lists.
        train: A publisher's list of training clips. `val` and `test` are its other lists.
        labels: A publisher's file of class names.
        keep: The attribute values that stay as they are written, such as `NA` for North America.
        subject: The subjects of BORIS's files to read. With none, all are read.
        tier: The tiers of ELAN's files, or the control tags of Label Studio's, to read.
        frame_rate: The rate at which Label Studio counted frames.
        columns: The heading in a clip table of each column that has another name, such as `label`.
        sheet: The sheet of a workbook that has the clip table.
    """

    format: Annotated[str, AfterValidator(_check_format)] = "table"
    root: str | None = None
    lists: str | None = None
    train: str | None = None
    val: str | None = None
    test: str | None = None
    labels: str | None = None
    keep: Names = []
    subject: Names = []
    tier: Names = []
    frame_rate: PositiveFloat | None = None
    columns: dict[str, str] = {}
    sheet: str | None = None

    @property
    def format_class(self) -> type[Format]:
        """The format's class. Ask it, and never the format's name, what kind of dataset this is."""
        return all_formats()[self.format]

    def reader(self, root: Path, videos: Path | None = None) -> Format:
        """Return what reads these lists.

        Args:
            root: The folder that `root` stands for.
            videos: The folder of their videos. With None, it is where the format expects it.
        """
        named_lists = self.model_dump(include=_LIST_KEYS, exclude_none=True)
        return self.format_class(
            root,
            named_videos=videos,
            named_lists=named_lists,
            keep=self.keep,
            options=self._options(),
        )

    def with_options(self, keys: dict[str, Any], source: object) -> Self:
        """Return these settings with what a command's options say of its `source`.

        Raises:
            InputError: If the format does not take one of the keys that are not None.
        """
        given = {key: value for key, value in keys.items() if value is not None}
        if given.get("columns") and self.lists:  # whatever tool saved the file, it is then a table
            given["format"] = "table"
        return self.parse(self.model_dump(exclude_unset=True) | given, source)

    def _options(self) -> dict[str, Any]:
        return self.model_dump(include=OPTION_KEYS, exclude_defaults=True)

    @model_validator(mode="after")
    def _check_options(self) -> Self:
        taken = self.format_class.option_keys
        for key in self._options():
            if key not in taken:
                advice = _TABLE_ADVICE if key in _TABLE_KEYS else _ANNOTATION_ADVICE
                if taken and not _TABLE_KEYS.intersection([key, *taken]):
                    advice = f"It takes `{taken[0]}`."
                raise ValueError(f"its format is {self.format}, which has no `{key}`. {advice}")
        return self


class Dataset(Lists):
    """Videos, and the files that list them.

    Attributes:
        videos: The folder of videos, under `root`.
        store: The folder or the address of a ready store, which stands in for the videos.
        max_missing: The share of the listed clips that may lack footage. The format has a default.
        synthetic: What to generate, for the format `synthetic`.
    """

    videos: str | None = None
    store: str | None = None
    max_missing: float = Field(default=0.0, ge=0, le=1)
    synthetic: Synthetic | None = None

    def reader(self, root: Path, videos: Path | None = None) -> Format:
        """Return what reads this dataset. `videos` takes the place of the folder in config."""
        if videos is None and self.videos:
            videos = root / self.videos
        return replace(super().reader(root, videos), synthetic=self.synthetic)

    @model_validator(mode="before")
    @classmethod
    def _default_max_missing(cls, keys: Any) -> Any:
        if not isinstance(keys, dict):
            return keys
        format_class = all_formats().get(str(keys.get("format")))
        if format_class and format_class.max_missing:
            return {"max_missing": format_class.max_missing} | keys
        return keys

    @model_validator(mode="after")
    def _check_synthetic(self) -> Self:
        if self.format_class.is_generated != (self.synthetic is not None):
            raise ValueError("`format: synthetic` and the `synthetic` settings go together")
        return self


class PrivacyLabelFiles(Settings):
    """Published privacy labels: one of `privacy_labels.py`'s formats, at a path in `data_root`."""

    format: Literal["stprivacy", "pa_hmdb51"]
    path: str


class Folds(Settings):
    """Seeded folds, in place of a dataset's own splits.

    Attributes:
        stratify: An attribute whose every value is spread over the folds, and so is on both sides.
        group: An attribute whose every value is tested in one fold, and so is never on both.
    """

    count: int = Field(3, ge=2, le=100)
    seed: NonNegativeInt = 0
    stratify: str | None = None
    group: str | None = None


class Benchmark(Settings):
    """A view of a dataset.

    Attributes:
        dataset: Whose videos it uses.
        lists: Other lists than the dataset's own.
        classes: The classes to keep, or a map from new names to old ones. None keeps all.
        annotations: Privacy labels to join to the clips, as attributes.
        attributes: The attributes to keep. None keeps all.
        folds: Folds in place of the lists' splits.
        apart: An attribute. A split trains on no clip that shares a value of it with a test clip.
        per_class: The most training clips to keep of each class.
        draws: Makes the splits so many choices of `per_class` training clips of the first.
        only: The clips to keep of all these. A class that is left with none is dropped.
        mirror: Pairs of classes that a horizontal flip swaps.
    """

    dataset: str
    lists: Lists | None = None
    classes: dict[str, list[str] | str] | list[str] | None = None
    annotations: PrivacyLabelFiles | None = None
    attributes: list[str] | None = None
    folds: Folds | None = None
    apart: str | None = None
    per_class: PositiveInt | None = None
    draws: int | None = Field(default=None, ge=1, le=100)
    only: Names | None = None
    mirror: list[tuple[str, str]] = []

    @model_validator(mode="after")
    def _check_draws(self) -> Self:
        if self.draws and not self.per_class:
            raise ValueError("`draws` needs `per_class`, the number of clips to draw")
        return self


class DataConfig(Settings):
    """The part of config that describes all datasets and benchmarks."""

    data_root: Path
    datasets: dict[Name, Dataset]
    benchmarks: dict[Name, Benchmark]

    def benchmark(self, name: str) -> Benchmark:
        """Return a benchmark. A dataset's name stands for the view of all of it."""
        return self.benchmarks.get(name) or Benchmark(dataset=name)

    def demo_warning(self, datasets: list[str]) -> str | None:
        """Return the warning for results from these datasets, or None if none is generated."""
        generated = [name for name in datasets if self.datasets[name].synthetic]
        if not generated:
            return None
        return _DEMO_WARNING.format(" + ".join(generated))

    @model_validator(mode="after")
    def _check_datasets_exist(self) -> Self:
        for name, benchmark in self.benchmarks.items():
            require(benchmark.dataset, list(self.datasets), f"benchmarks.{name}.dataset", "dataset")
        return self
