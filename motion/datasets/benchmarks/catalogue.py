"""All of config's benchmarks. Each is read once, and only when it is needed."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from motion.core.clips import TEST, TRAIN, UNUSED, VAL, Clip, part
from motion.core.errors import InputError, a_few
from motion.core.scores import LABEL
from motion.datasets.benchmarks.attributes import find_attribute
from motion.datasets.benchmarks.dataset import ConfiguredDataset, errors_under
from motion.datasets.benchmarks.folds import check_apart, make_folds
from motion.datasets.benchmarks.selection import Selection
from motion.datasets.benchmarks.views import keep_only, make_view
from motion.datasets.formats.store import ReadyStore, stored_table
from motion.datasets.settings import DataConfig, Folds
from motion.datasets.table import ClipTable, check_split, format_notes
from motion.store.format.contents import Contents
from motion.video.sensors.base import Reading


class Benchmarks:
    """Gives the clips of any benchmark by its name. A dataset's name stands for all of it.

    A benchmark's table comes in three stages, each of which costs more than the one before:
    `listed` reads lists, `found` looks for the videos, and `located` opens them.

    Args:
        config: The datasets and the benchmarks.
        seed: For the folds of cross-validation.
        cache_folder: The planner's cache, which lies in the working folder.
        reading: Gives the recipe's settings for a dataset's files, by its name.

    Attributes:
        footage: For each dataset, the clips with videos of its benchmark that was located last.
    """

    def __init__(
        self,
        config: DataConfig,
        seed: int,
        cache_folder: Path,
        reading: Callable[[str], Reading] = lambda dataset: Reading(),
    ) -> None:
        self._config = config
        self._seed = seed
        self._reading = reading
        self._cache_folder = cache_folder
        self._data_root = config.data_root.expanduser()
        self.footage: dict[str, list[Clip]] = {}
        # These remember their results. Each is described below, at the method that it wraps.
        self.listed = cache(self._listed)
        self.found = cache(self._found)
        self.located = cache(self._located)
        self.used = cache(self._used)
        self.part = cache(self._part)
        self.listed_split = cache(self._listed_split)
        self.folds = cache(self._folds)
        self.attributes = cache(self._attributes)
        self._datasets = cache(self._open_dataset)
        self._ready_stores = cache(ReadyStore)

    # Datasets and their stores

    def dataset_name(self, benchmark: str) -> str:
        """Return the name of a benchmark's dataset."""
        return self._config.benchmark(benchmark).dataset

    def dataset(self, dataset: str) -> ClipTable:
        """Return all the clips of a dataset."""
        return self._datasets(dataset).table

    def source(self, dataset: str) -> Path:
        """Return what says which clips a dataset has: its table, or else its folder."""
        return self._datasets(dataset).reader.source

    def store_path(self, dataset: str, *, rgb: bool = False) -> Path:
        """Return the store into which the workflow extracts a dataset's motion, or its frames."""
        return self._datasets(dataset).store_path(rgb=rgb)

    def ready_store(self, benchmark: str) -> str | None:
        """Return the address of the store that config names in place of a benchmark's videos."""
        return self._config.datasets[self.dataset_name(benchmark)].store

    def contents(self, address: str) -> Contents:
        """Return the streams and the tables that a ready store has."""
        return self._ready_stores(address).contents

    def footage_ids(self, benchmark: str) -> list[str]:
        """Return the ids of all clips of a benchmark's dataset that have a video, or had one."""
        return self._dataset_behind(benchmark).footage_ids()

    def _dataset_behind(self, benchmark: str) -> ConfiguredDataset:
        return self._datasets(self.dataset_name(benchmark))

    def _open_dataset(self, name: str) -> ConfiguredDataset:
        settings = self._config.datasets[name]
        store = self._ready_stores(settings.store) if settings.store else None
        reading = partial(self._reading, name)
        return ConfiguredDataset(
            name, settings, self._data_root, self._cache_folder, store, reading
        )

    # A benchmark's table, stage by stage

    def _listed(self, name: str) -> ClipTable:
        """Return a benchmark's table from its lists and its privacy labels alone."""
        benchmark = self._config.benchmark(name)
        dataset = self._dataset_behind(name)
        store = dataset.ready_store
        if store and not dataset.has_lists():
            with errors_under(f"datasets.{dataset.name}.store"):
                if name in store.contents.tables and name != dataset.name:
                    return keep_only(stored_table(store.address, name), benchmark.only)
        if benchmark.lists:
            root = self._data_root / (benchmark.lists.root or dataset.root.absolute())
            with errors_under(f"benchmarks.{name}"):
                table = dataset.read_lists(benchmark.lists.reader(root, dataset.reader.videos))
        else:
            table = dataset.table
        with errors_under(f"benchmarks.{name}"):
            return make_view(table, benchmark, self._data_root)

    def _found(self, name: str) -> ClipTable:
        """Return a benchmark's table, in which a clip has a path if its footage is there."""
        table = self.listed(name)
        dataset = self._dataset_behind(name)
        lists = self._config.benchmark(name).lists or dataset.settings
        return dataset.find_paths(table, is_published=lists.format_class.is_published)

    def _located(self, name: str) -> ClipTable:
        """Return a benchmark's table with paths and fingerprints, if enough clips were found."""
        dataset = self._dataset_behind(name)
        table = dataset.identify(self.found(name))
        if dataset.has_videos_to_read:
            self.footage[dataset.name] = [clip for clip in table.clips if clip.has_video]
        return table

    # Selections of its clips

    def _used(self, name: str) -> Selection:
        """Return all the clips of a benchmark, but for those that no split uses."""
        clips = [clip for clip in self.located(name).clips if set(clip.splits) != {UNUSED}]
        return Selection(name, self.dataset_name(name), clips)

    def _part(self, name: str, split: int, side: str, *, needs_footage: bool = True) -> Selection:
        """Return one side of a split, which must have clips.

        Args:
            name: The benchmark.
            split: The split's number, counted from 1.
            side: `TRAIN`, `VAL` or `TEST`.
            needs_footage: Whether to locate the clips. Without it, no video is looked for.
        """
        table = self.located(name) if needs_footage else self.listed(name)
        check_split(table, name, split, side, needs_footage=needs_footage)
        return Selection(name, self.dataset_name(name), part(table.clips, split, side))

    def _listed_split(self, name: str, split: int, group: str | None) -> list[Selection]:
        """Return the training and the test clips of a split that the benchmark has itself.

        Args:
            name: The benchmark.
            split: The split's number. If it has no test clips, its validation clips are tested.
            group: An attribute of which no value may be on both sides, or None.
        """
        table = self.located(name)
        check_split(table, name, split, TRAIN, needs_footage=True)
        has_only_val = not part(table.clips, split, TEST) and bool(part(table.clips, split, VAL))
        tested_side = VAL if has_only_val else TEST
        check_split(table, name, split, tested_side, needs_footage=True)

        train = self.used(name).subset(part(table.clips, split, TRAIN))
        test = self.used(name).subset(part(table.clips, split, tested_side))
        untrained = sorted(set(test.classes) - set(train.classes))
        if untrained:
            raise InputError(f"{name} has no training clips of {a_few(untrained)}")
        if group:
            with errors_under(name):
                check_apart(train.listed, test.listed, group)
        return [train, test]

    def _folds(
        self, name: str, target: str, count: int, group: str | None
    ) -> list[list[Selection]]:
        """Return the training and the test clips of each fold of a cross-validation.

        Args:
            name: The benchmark.
            target: What is to be predicted: `LABEL`, or an attribute. Its values are spread over
                the folds, and clips that lack it are left out.
            count: The number of folds.
            group: An attribute of which no value is on both sides, unless it is the target.
        """
        used = self.used(name)
        if group and self.attributes(name, group) == [target]:
            group = None
        if target == LABEL:
            stratify = None
            clips = used.listed
        else:
            stratify = target
            clips = [clip for clip in used.listed if target in clip.attributes]
        settings = Folds(count=count, seed=self._seed, stratify=stratify, group=group)
        with errors_under(name):
            clips = make_folds(ClipTable(clips, classes=[]), settings)
        folds = []
        for fold in range(1, count + 1):
            train = used.subset(part(clips, fold, TRAIN))
            test = used.subset(part(clips, fold, TEST))
            folds.append([train, test])
        return folds

    # Its classes and attributes

    def classes(self, clips: Selection, left_out: frozenset[str] = frozenset()) -> list[str]:
        """Return the classes to train on.

        Args:
            clips: The training clips.
            left_out: Classes of their benchmark that are not trained on.

        Raises:
            InputError: If another of the benchmark's classes has none of these clips.
        """
        table = self.listed(clips.benchmark)
        classes = [label for label in table.classes if label not in left_out]
        untrained = sorted(set(classes) - set(clips.classes))
        if untrained:
            raise InputError(
                f"{clips.benchmark} has no training clips of {a_few(untrained)}."
                f"{format_notes(table.notes)}"
            )
        return classes

    def apart(self, name: str) -> str | None:
        """Return the attribute whose values a benchmark keeps to one side of each split."""
        spelling = self._config.benchmark(name).apart
        if not spelling:
            return None
        return self.attributes(name, spelling)[0]

    def _attributes(self, name: str, spelling: str | None) -> list[str]:
        """Return the attribute that a user's spelling means, or else all but the one `apart`."""
        table = self.listed(name)
        if spelling:
            return [find_attribute(table, spelling)]
        attributes = [column for column in table.attributes() if column != self.apart(name)]
        if not attributes:
            raise InputError(
                f"{name} has no attributes to attack. Give its table a column for each, or its "
                "benchmark `annotations`."
            )
        return attributes
