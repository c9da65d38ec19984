"""Share clips out among feature jobs, so that none is computed twice, whatever lists it is in.

A job's name is `DATASET/KIND-BENCHMARK.LISTING`. `KIND` stands for all that the features depend on
but the clips, and `LISTING` is the plan's list of those. So the name of a file that an earlier call
made says which clips it has.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from motion.core.clips import Clip
from motion.core.errors import InputError, a_few
from motion.core.settings import Settings
from motion.datasets.benchmarks.catalogue import Benchmarks
from motion.datasets.benchmarks.selection import Selection, batches
from workflow.config.schema import Config
from workflow.jobs.graph import Graph
from workflow.jobs.patterns import RULES

ClipKey = tuple[str, str]  # a clip's id and fingerprint
# Takes a job's clips and the share of them that may be unreadable, and returns the job's spec.
SpecBuilder = Callable[[Selection, float], Settings]


class _Batch(NamedTuple):
    """The name of one job, and its clips."""

    name: str
    clips: Selection


class _ExistingFile(NamedTuple):
    """A file of features that an earlier call made, by the name of its job."""

    name: str
    benchmark: str
    keys: list[ClipKey]


class FeatureJobs:
    """Gives each clip to the file that has it already, or else to the first job planned for it."""

    def __init__(self, config: Config, benchmarks: Benchmarks, graph: Graph) -> None:
        self._config = config
        self._benchmarks = benchmarks
        self._graph = graph
        # For each dataset and kind of features, the batch that has each clip.
        self._assigned: dict[tuple[str, str], dict[ClipKey, _Batch]] = defaultdict(dict)
        self._outputs: dict[str, Path] = {}
        self._batches = cache(self._assign_batches)
        self._existing_files = cache(self._find_existing_files)
        self._clips_by_key = cache(self._index_clips)

    def files(
        self, kind: str, clips: Selection, module: str, spec: SpecBuilder, *, gpu: bool = False
    ) -> list[Path]:
        """Plan the files that hold some clips' features. They may hold other clips' too.

        Args:
            kind: Names all that the features depend on but the clips, such as the encoder.
            clips: The clips.
            module: The module that each job runs.
            spec: Builds the spec of each job.
            gpu: Whether the jobs can use a GPU.

        Raises:
            InputError: Two different videos would have one id in these files.
        """
        paths = []
        for batch in self._batches(kind, clips):
            if batch.name not in self._outputs:
                job_spec = spec(batch.clips, self._max_failed(batch.clips))
                output = self._graph.add("features", batch.name, module, job_spec, gpu=gpu)
                self._outputs[batch.name] = output
            paths.append(self._outputs[batch.name])
        return paths

    def _max_failed(self, batch: Selection) -> float:
        """Return the share that may fail. A job of a few clips may lose as many as a full one."""
        settings = self._config.extraction
        full_size = min(len(self._clips_by_key(batch.benchmark)), settings.clips_per_job)
        factor = max(full_size / len(batch.clips), 1)
        return min(settings.max_failed * factor, 1)

    def _assign_batches(self, kind: str, clips: Selection) -> list[_Batch]:
        """Return the batches that have these clips.

        All of the list that the clips come from is assigned at once, so that folds share batches.
        """
        assigned = self._assigned[clips.dataset, kind]
        whole = clips.whole or clips
        unassigned = {_key(clip): clip for clip in whole.clips if _key(clip) not in assigned}
        if unassigned:
            self._reuse_existing_files(clips.dataset, kind, set(unassigned))

        remaining = [clip for key, clip in unassigned.items() if key not in assigned]
        for batch_clips in batches(remaining, self._config.extraction.clips_per_job):
            keys = [_key(clip) for clip in batch_clips]
            listing = self._graph.listing(keys)
            name = f"{clips.dataset}/{kind}-{whole.benchmark}.{listing.stem}"
            assigned |= dict.fromkeys(keys, _Batch(name, whole.subset(batch_clips)))

        needed = {assigned[_key(clip)] for clip in clips.clips}
        found = sorted(needed, key=lambda batch: batch.name)
        _require_unique_ids(found, clips.dataset)
        return found

    def _reuse_existing_files(self, dataset: str, kind: str, wanted: set[ClipKey]) -> None:
        """Assign clips to each file that has some `wanted` ones, and none that is assigned yet."""
        assigned = self._assigned[dataset, kind]
        for file in self._existing_files(dataset, kind):
            if wanted.isdisjoint(file.keys) or any(key in assigned for key in file.keys):
                continue
            try:
                current = self._clips_by_key(file.benchmark)
            except InputError:  # its benchmark can no longer be read
                continue
            # A file with a clip that has since changed or gone could not be made again.
            if all(key in current for key in file.keys):
                clips = self._benchmarks.used(file.benchmark).subset(
                    current[key] for key in file.keys
                )
                assigned |= dict.fromkeys(file.keys, _Batch(file.name, clips))

    def _find_existing_files(self, dataset: str, kind: str) -> list[_ExistingFile]:
        pattern = RULES["features"].stem.format(name=f"{dataset}/{kind}-*.*")
        files = []
        for path in sorted(Path().glob(pattern)):
            benchmark, _, listing = path.stem.removeprefix(f"{kind}-").partition(".")
            is_known = benchmark in self._config.benchmarks or benchmark == dataset
            if is_known and self._benchmarks.dataset_name(benchmark) == dataset:
                keys = self._graph.listed(listing)
                files.append(_ExistingFile(f"{dataset}/{path.stem}", benchmark, keys))
        return files

    def _index_clips(self, benchmark: str) -> dict[ClipKey, Clip]:
        return {_key(clip): clip for clip in self._benchmarks.used(benchmark).clips}


def _key(clip: Clip) -> ClipKey:
    return clip.id, clip.fingerprint


def _require_unique_ids(found: list[_Batch], dataset: str) -> None:
    """A job finds features by a clip's id alone, so no id may be in two of its files."""
    counts = Counter[str]()
    for batch in found:
        counts.update(clip.id for clip in batch.clips.clips)
    repeated = [clip_id for clip_id, count in counts.items() if count > 1]
    if repeated:
        raise InputError(f"the benchmarks of {dataset} give two videos the id {a_few(repeated)}")
