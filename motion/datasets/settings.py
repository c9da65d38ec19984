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
        format: How the clips are listed. For your own footage, it is `table` (a clip table),
            `folders` (a folder for each class), `boris`, `elan` or `label-studio`. The formats of
            public lists are `kinetics`, `ucf101`, `hmdb51`, `something`, `tc_clip` and `trx`.
            `synthetic` generates footage.
        root: The folder that holds the files, under `data_root`. The other paths are relative to
            it. With `null`, it is the dataset's folder, which has the dataset's name.
        lists: The clip table, the annotation file, or the folder of lists. With `null`, this path
            and the four below are where the format expects them.
        train: A public dataset's list of training clips.
        val: A public dataset's list of validation clips.
        test: A public dataset's list of test clips.
        labels: A public dataset's file of class names.
        keep: Attribute values to keep as they are written, which would otherwise mean unknown. An
            example is `NA` for North America.
        subject: The subjects to read from BORIS's files. An empty list reads all.
        tier: The tiers to read from ELAN's files, or the control tags to read from Label Studio's.
            An empty list reads all.
        frame_rate: The rate at which Label Studio counted frames. With `null`, it is the rate that
            the export states, or else the video's own.
        columns: The headings of a clip table's columns that have other names than the usual ones,
            as in `{label: Behavior}`.
        sheet: The sheet of a workbook that holds the clip table.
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
        videos: The folder of videos, under `root`. With `null`, it is where the format expects it.
        store: The folder or the address of a finished store, which is read in place of videos.
        max_missing: The share of the listed clips whose videos may be missing. For
            `format: kinetics`, the default is 0.2.
        synthetic: The footage to generate. It goes with `format: synthetic`.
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
    """Published privacy labels, in one of the formats of `privacy_labels.py`.

    Attributes:
        format: Whose labels they are: STPrivacy's or PA-HMDB51's.
        path: The file or the folder of the labels, under `data_root`.
    """

    format: Literal["stprivacy", "pa_hmdb51"]
    path: str


class Folds(Settings):
    """Seeded folds, in place of a dataset's own splits.

    Attributes:
        count: The number of folds.
        seed: The seed by which clips are assigned to folds.
        stratify: An attribute whose every value is spread over the folds, and so is in both
            training and test.
        group: An attribute whose every value is tested in one fold, and so is never in both
            training and test.
    """

    count: int = Field(3, ge=2, le=100)
    seed: NonNegativeInt = 0
    stratify: str | None = None
    group: str | None = None


class Benchmark(Settings):
    """A view of a dataset.

    Attributes:
        dataset: The dataset whose videos the benchmark uses.
        lists: Other lists of clips and splits, in place of the dataset's own.
        classes: The classes to keep. A mapping also renames them: it gives each new name one old
            class, or a list of old classes to merge. With `null`, all classes are kept.
        annotations: Published privacy labels, which are joined to the clips as attributes.
        attributes: The attributes to keep. With `null`, all are kept.
        folds: Seeded folds for cross-validation, in place of the splits in the lists.
        apart: An attribute whose values must never be in both training and test, such as the source
            film. Training clips that share a value with a test clip are dropped. Folds and episodes
            keep each value on one side, and the attribute is not attacked.
        per_class: The largest number of training clips to keep of each class.
        draws: The number of times that `per_class` clips are drawn from the first split. A table's
            figure is the mean over these draws, whatever the key `splits` says.
        only: The ids of the clips to keep, among those that the other keys select. A class that is
            left with no clip is dropped.
        mirror: Pairs of classes that a horizontal flip turns into each other, such as
            `[walking left, walking right]`.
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
    """The part of config that describes all datasets and benchmarks.

    Attributes:
        data_root: The folder that holds a folder for each dataset.
        datasets: The datasets, each under its name. A dataset is a set of videos with the files
            that list them, and has one store. `config/benchmarks.yaml` defines the papers'
            datasets.
        benchmarks: The benchmarks, each under its name. A benchmark is a selection of one dataset's
            clips, with classes, splits and attributes. A dataset's own name also serves as the
            benchmark of all its clips. `config/benchmarks.yaml` defines the papers' benchmarks.
    """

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
