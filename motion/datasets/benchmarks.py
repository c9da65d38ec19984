"""Read each benchmark once, and only when it is needed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

from motion.core.clips import TEST, TRAIN, UNUSED, VAL, Clip, part
from motion.core.errors import InputError, a_few
from motion.core.layout import FRAMES, STORES
from motion.core.scores import LABEL
from motion.datasets.deleted import deletion_notes, with_stored_motion
from motion.datasets.identity import with_fingerprints
from motion.datasets.layouts import LAYOUTS
from motion.datasets.names import match
from motion.datasets.read import find_footage, locate, read_lists, source_of, videos_folder
from motion.datasets.selection import Selection
from motion.datasets.settings import Folds, Sources
from motion.datasets.stored import locate_in_store, stored_table
from motion.datasets.table import Table, as_notes, check_found, check_split
from motion.datasets.views import attribute_named, check_apart, keep_only, make_folds, view
from motion.store.erased import refuse_erased
from motion.store.holdings import Holdings
from motion.store.manifest import OWN_VIEW
from motion.store.reader import read_contents
from motion.store.sources import Place
from motion.store.sources import Sources as SourceRecords
from motion.synthetic.catalogue import catalogue


class Benchmarks:
    def __init__(self, config: Sources, seed: int, cache_folder: Path) -> None:
        """`cache_folder` lies in the working folder."""
        self._config, self._seed, self._cache = config, seed, cache_folder
        self.footage: dict[str, list[Clip]] = {}  # by dataset, the last view located
        self.listed, self.located = cache(self._listed), cache(self._located)
        self.found = cache(self._with_paths)
        self.part, self.contents = cache(self._part), cache(read_contents)
        self.dataset = cache(self._dataset)
        self.held = cache(lambda dataset: Holdings(self.own_store(dataset)))
        self._found = cache(self._find_footage)
        self.used, self.folds = cache(self._used), cache(self._folds)
        self.attributes, self.own_split = cache(self._attributes), cache(self._own_split)

    def dataset_of(self, name: str) -> str:
        return self._config.benchmark(name).dataset

    def ready_store(self, name: str) -> str | None:
        """Return the store that config names in place of a benchmark's videos."""
        return self._config.datasets[self.dataset_of(name)].store

    def own_store(self, dataset: str, *, rgb: bool = False) -> Path:
        """Return the store into which the workflow extracts a dataset's motion, or its frames."""
        return self._cache.parent / (FRAMES if rgb else STORES) / f"{dataset}.zarr"

    def source(self, dataset: str) -> Path:
        """Return a dataset's table, or else its folder."""
        return source_of(self._config.datasets[dataset], self._root(dataset))

    def footage_ids(self, name: str) -> list[str]:
        """Return the ids of all clips of the benchmark's dataset that have a video, or had one."""
        dataset = self.dataset_of(name)
        held = self.held(dataset)
        if self._config.datasets[dataset].format not in LAYOUTS:
            table = with_stored_motion(self.dataset(dataset), held, any_folder=False)
            return [clip.id for clip in table.clips if clip.path]
        found = self._found(dataset)
        gone = held.current.keys() - found.keys()
        moved = match(gone, found.keys() - held.current.keys())
        return [*found, *(gone - moved.keys())]

    def classes(self, clips: Selection, left_out: frozenset[str] = frozenset()) -> list[str]:
        """Return a benchmark's classes, which must all have training clips or be `left_out`."""
        table = self.listed(clips.benchmark)
        classes = [name for name in table.classes if name not in left_out]
        if empty := sorted(set(classes) - set(clips.classes)):
            raise InputError(
                f"{clips.benchmark} has no training clips of {a_few(empty)}.{as_notes(table.notes)}"
            )
        return classes

    def apart(self, name: str) -> str | None:
        """Return the attribute whose values a benchmark keeps to one side of each split."""
        wanted = self._config.benchmark(name).apart
        return wanted and self.attributes(name, wanted)[0]

    def _attributes(self, name: str, wanted: str | None) -> list[str]:
        """Return the attribute that a user's spelling means, or else all but the one `apart`."""
        table = self.listed(name)
        if wanted:
            return [attribute_named(table, wanted)]
        if not (found := [each for each in table.attributes() if each != self.apart(name)]):
            raise InputError(
                f"{name} has no attributes to attack. Give its table a column for each, or its "
                "benchmark `annotations`."
            )
        return found

    def _used(self, name: str) -> Selection:
        clips = [clip for clip in self.located(name).clips if set(clip.splits) != {UNUSED}]
        return Selection(name, self.dataset_of(name), clips)

    def _folds(
        self, name: str, target: str, count: int, group: str | None
    ) -> list[list[Selection]]:
        """Return training and test clips. They share no group, unless the group is the target."""
        used, stratify = self.used(name), None if target == LABEL else target
        if group and self.attributes(name, group) == [target]:
            group = None
        known = [clip for clip in used.listed if not stratify or target in clip.attributes]
        folds = Folds(count=count, seed=self._seed, stratify=stratify, group=group)
        with named(name):
            clips = make_folds(Table(known, []), folds)
        return [[used.of(part(clips, k + 1, side)) for side in (TRAIN, TEST)] for k in range(count)]

    def _own_split(self, name: str, split: int, group: str | None) -> list[Selection]:
        """Return the training and the test clips. With no test clips, those for validation do."""
        table, used = self.located(name), self.used(name)
        check_split(table, name, split, TRAIN, footage=True)
        side = TEST if part(table.clips, split, TEST) or not part(table.clips, split, VAL) else VAL
        check_split(table, name, split, side, footage=True)
        train, test = (used.of(part(table.clips, split, each)) for each in (TRAIN, side))
        if untrained := sorted(set(test.classes) - set(train.classes)):
            raise InputError(f"{name} has no training clips of {a_few(untrained)}")
        if group:
            with named(name):
                check_apart(train.listed, test.listed, group)
        return [train, test]

    def _part(self, name: str, split: int, side: str, *, footage: bool = True) -> Selection:
        """Return a split's training or test clips. Without `footage`, none is looked for."""
        table = (self.located if footage else self.listed)(name)
        check_split(table, name, split, side, footage=footage)
        return Selection(name, self.dataset_of(name), part(table.clips, split, side))

    def _listed(self, name: str) -> Table:
        """Return a benchmark from its lists and annotations alone."""
        benchmark, data_root = self._config.benchmark(name), self._config.data_root.expanduser()
        store = self.ready_store(name)
        if store and not self._has_lists(benchmark.dataset):
            with named(f"datasets.{benchmark.dataset}.store"):
                views = self.contents(store).tables
                if name in views and name != benchmark.dataset:
                    return keep_only(stored_table(store, name), benchmark.only)
        table = None if benchmark.lists else self.dataset(benchmark.dataset)
        with named(f"benchmarks.{name}"):
            if benchmark.lists:
                root = benchmark.lists.root or self._root(benchmark.dataset).absolute()
                videos = self._videos(benchmark.dataset)
                held = None if store else self.held(benchmark.dataset)
                table = read_lists(benchmark.lists, data_root / root, videos, held)
            assert table is not None
            return view(table, benchmark, data_root)

    def _with_paths(self, name: str) -> Table:
        """Return a benchmark whose clips have a path if their footage is there."""
        benchmark, table = self._config.benchmark(name), self.listed(name)
        dataset, videos = self._config.datasets[benchmark.dataset], self._videos(benchmark.dataset)
        published = (benchmark.lists or dataset).format in LAYOUTS
        with named(f"datasets.{benchmark.dataset}"):
            if dataset.store:
                return locate_in_store(table, dataset.store, any_folder=published)
            if dataset.synthetic:
                return table
            held = self.held(benchmark.dataset)
            if not (videos.is_dir() or held.current):
                raise InputError(f"{videos} is missing. Put the videos there, or correct `videos`.")
            if published:
                table = locate(table, self._found(benchmark.dataset), self._root(benchmark.dataset))
            return with_stored_motion(table, held, any_folder=published)

    def _located(self, name: str) -> Table:
        """Return a benchmark whose clips have their footage and fingerprints."""
        benchmark, table = self._config.benchmark(name), self.found(name)
        dataset = self._config.datasets[benchmark.dataset]
        with named(f"datasets.{benchmark.dataset}"):
            if dataset.format == "table" and not dataset.store:
                missing = [clip for clip in table.clips if not clip.path]
                refuse_erased(self.own_store(benchmark.dataset), missing)
            check_found(table, dataset.max_missing)
        if dataset.store or dataset.synthetic:
            return table
        known = self._cache / "fingerprints" / f"{benchmark.dataset}.json"
        frames = Holdings(self.own_store(benchmark.dataset, rgb=True))
        clips = with_fingerprints(table.clips, [self.held(benchmark.dataset), frames], known)
        if dataset.format not in LAYOUTS:
            self._refuse_another_dataset(benchmark.dataset, clips)
        self.footage[benchmark.dataset] = [clip for clip in clips if clip.has_video]
        return replace(table, clips=clips, notes=(*table.notes, *deletion_notes(clips)))

    def _refuse_another_dataset(self, dataset: str, clips: list[Clip]) -> None:
        """Stop if footage from another place would take over the store of the same name."""
        held, source = self.held(dataset), self.source(dataset)
        if not SourceRecords.read(held.store).are_all_elsewhere(Place.of(source, held.store)):
            return
        # A folder does not list its deleted videos, so they say nothing of which folder it is.
        has_rows = self._config.datasets[dataset].format == "table"
        listed = [clip for clip in clips if clip.has_video or (has_rows and clip.path)]
        same = [clip for clip in listed if held.current.get(clip.id) == clip.fingerprint]
        if held.current and listed and not same:
            raise InputError(
                f"{held.store} was extracted from another place than {source}, and has none of its "
                "footage. Give this dataset another name, or its study another folder."
            )

    def _dataset(self, name: str) -> Table:
        dataset = self._config.datasets[name]
        with named(f"datasets.{name}"):
            if dataset.store and not self._has_lists(name):
                views = self.contents(dataset.store).tables
                choices = [name]
                if dataset.format not in LAYOUTS:  # another lab may have called it anything
                    choices += [
                        Path(dataset.store.partition("?")[0]).stem,
                        *(views if len(views) == 1 else []),
                    ]
                return stored_table(
                    dataset.store, next((x for x in choices if x in views), OWN_VIEW)
                )
            if dataset.synthetic:
                return catalogue(dataset.synthetic, self._cache / "footage" / name)
            has_motion = dataset.format == "folders" and self.held(name).is_sealed
            if not (self._has_lists(name) or has_motion):
                raise InputError(
                    f"{self._root(name)} is missing. Put the dataset there (docs/datasets.md says "
                    "how), or correct `data_root` or the dataset's `root`."
                )
            held = None if dataset.store else self.held(name)
            return read_lists(dataset, self._root(name), self._videos(name), held)

    def _has_lists(self, name: str) -> bool:
        dataset = self._config.datasets[name]
        named = dataset.videos or dataset.lists or dataset.train
        return not dataset.synthetic and (self._root(name).is_dir() or bool(named))

    def _root(self, name: str) -> Path:
        root = Path(self._config.datasets[name].root or name)
        return self._config.data_root.expanduser() / root.expanduser()

    def _find_footage(self, name: str) -> dict[str, list[str]]:
        return find_footage(self._config.datasets[name], self._root(name))

    def _videos(self, name: str) -> Path:
        return videos_folder(self._config.datasets[name], self._root(name))


@contextmanager
def named(key: str) -> Iterator[None]:
    """Say which part of config an error belongs to."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{key}: {error}") from None
