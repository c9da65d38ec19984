"""Read each benchmark once, and only when a target needs it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

from motion.datasets.footage import scan, with_fingerprints
from motion.datasets.publishers import LAYOUTS
from motion.datasets.read import locate, read_lists, videos_folder
from motion.datasets.table import Table, check_found
from motion.datasets.views import view
from motion.errors import InputError
from motion.synthetic.catalogue import catalogue
from workflow.jobs import CACHE
from workflow.schema import Config


class Benchmarks:
    def __init__(self, config: Config) -> None:
        self._config = config
        self.listed = cache(self._listed)
        self.located = cache(self._located)
        self._scan = cache(scan)

    def dataset_of(self, name: str) -> str:
        return self._config.benchmark(name).dataset

    def footage_ids(self, name: str) -> list[str]:
        """Return the ids of all clips that the benchmark's dataset has."""
        dataset = self.dataset_of(name)
        if self._config.datasets[dataset].format in LAYOUTS:
            return sorted(self._scan(self._videos(dataset)))
        return [clip.id for clip in self._dataset(dataset).clips if clip.path]

    def _listed(self, name: str) -> Table:
        """Return a benchmark from its lists and annotations alone."""
        benchmark, data_root = self._config.benchmark(name), self._config.data_root.expanduser()
        table = None if benchmark.lists else self._dataset(benchmark.dataset)
        with _named(f"benchmarks.{name}"):
            if benchmark.lists:
                root = data_root / (
                    benchmark.lists.root or self._root(benchmark.dataset).absolute()
                )
                table = read_lists(benchmark.lists, root, self._videos(benchmark.dataset))
            assert table is not None
            return view(table, benchmark, data_root)

    def _located(self, name: str) -> Table:
        """Return a benchmark whose clips have their footage and fingerprints."""
        benchmark, table = self._config.benchmark(name), self.listed(name)
        dataset, videos = self._config.datasets[benchmark.dataset], self._videos(benchmark.dataset)
        if dataset.synthetic:
            return table
        with _named(f"datasets.{benchmark.dataset}"):
            if not videos.is_dir():
                raise InputError(f"{videos} is missing. Put the videos there, or mend `videos`.")
            if (benchmark.lists or dataset).format in LAYOUTS:
                table = locate(table, self._scan(videos))
            check_found(table, dataset.max_missing)
        known = CACHE / "fingerprints" / f"{benchmark.dataset}.json"
        return replace(table, clips=with_fingerprints(table.clips, known))

    def _dataset(self, name: str) -> Table:
        dataset = self._config.datasets[name]
        if dataset.synthetic:
            return catalogue(dataset.synthetic, CACHE / "footage" / name)
        with _named(f"datasets.{name}"):
            if not self._root(name).is_dir() and not (
                dataset.videos or dataset.lists or dataset.train
            ):
                raise InputError(
                    f"{self._root(name)} is missing. Put the dataset there (docs/datasets.md says "
                    "how), or mend `data_root` or the dataset's `root`."
                )
            return read_lists(dataset, self._root(name), self._videos(name))

    def _root(self, name: str) -> Path:
        root = Path(self._config.datasets[name].root or name)
        return self._config.data_root.expanduser() / root.expanduser()

    def _videos(self, name: str) -> Path:
        return videos_folder(self._config.datasets[name], self._root(name))


@contextmanager
def _named(key: str) -> Iterator[None]:
    """Say which part of config an error belongs to."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{key}: {error}") from None
