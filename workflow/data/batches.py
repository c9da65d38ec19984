"""Share clips out among feature jobs, so that none is computed twice, whatever lists it is in."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from motion.core.clips import Clip
from motion.core.errors import InputError, a_few
from motion.core.settings import Settings
from motion.datasets.benchmarks import Benchmarks
from motion.datasets.selection import Selection, batches
from workflow.config.schema import Config
from workflow.jobs.graph import Graph
from workflow.jobs.patterns import RULES

Key = tuple[str, str]  # a clip's id and fingerprint


def _key(clip: Clip) -> Key:
    return clip.id, clip.fingerprint


class _Share(NamedTuple):
    """One job, and its clips."""

    name: str
    clips: Selection


class FeatureJobs:
    """A clip belongs to the file that has it already, or else to the first job planned for it."""

    def __init__(self, config: Config, benchmarks: Benchmarks, graph: Graph) -> None:
        self._config, self._benchmarks, self._graph = config, benchmarks, graph
        self._owners: dict[str, dict[Key, _Share]] = {}
        self._shares, self._earlier = cache(self._shares_of), cache(self._earlier_files)
        self._by_key = cache(lambda name: {_key(c): c for c in benchmarks.used(name).clips})
        self._made: dict[str, Path] = {}

    def files(
        self,
        about: str,
        clips: Selection,
        module: str,
        spec: Callable[[Selection, float], Settings],
        *,
        gpu: bool = False,
    ) -> list[Path]:
        """Plan the files that hold these clips. `about` names all else that features depend on.

        `spec` is given a job's clips, and the share of them that may fail to decode.
        """
        shares, settings = self._shares(f"{clips.dataset}/{about}", clips), self._config.extraction
        for name, batch in shares:
            if name not in self._made:
                # A job of a few new clips may lose as many as a full one of its benchmark.
                full = min(len(self._by_key(batch.benchmark)), settings.clips_per_job)
                limit = min(settings.max_failed * max(full / len(batch.clips), 1), 1)
                self._made[name] = self._graph.add(
                    "features", name, module, spec(batch, limit), gpu=gpu
                )
        return [self._made[share.name] for share in shares]

    def _shares_of(self, about: str, clips: Selection) -> list[_Share]:
        """New jobs take all of the list that the clips come from, so that folds share them."""
        owners, whole = self._owners.setdefault(about, {}), clips.whole or clips
        new = {_key(clip): clip for clip in whole.clips if _key(clip) not in owners}
        for name, benchmark, keys in self._earlier(about) if new else ():
            # A file with a clip that has since changed or gone could not be made again.
            with suppress(InputError, KeyError):
                if any(key in new for key in keys) and not any(key in owners for key in keys):
                    still = self._by_key(benchmark)
                    batch = self._benchmarks.used(benchmark).of(still[key] for key in keys)
                    owners |= dict.fromkeys(keys, _Share(name, batch))
        left = [clip for key, clip in new.items() if key not in owners]
        for group in batches(left, self._config.extraction.clips_per_job):
            keys = list(map(_key, group))
            name = f"{about}-{whole.benchmark}.{self._graph.listing(keys).stem}"
            owners |= dict.fromkeys(keys, _Share(name, whole.of(group)))
        found = sorted({owners[_key(clip)] for clip in clips.clips}, key=lambda share: share.name)
        ids = Counter(clip.id for share in found for clip in share.clips.clips)
        if twice := [name for name, count in ids.items() if count > 1]:
            raise InputError(
                f"the benchmarks of {clips.dataset} give two videos the id {a_few(twice)}"
            )
        return found

    def _earlier_files(self, about: str) -> list[tuple[str, str, list[Key]]]:
        """Return the name, the benchmark and the clips of each file that an earlier call made."""
        (dataset, _, start), found = about.partition("/"), []
        for path in sorted(Path().glob(RULES["features"].stem.format(name=f"{about}-*.*"))):
            benchmark, _, listing = path.stem.removeprefix(f"{start}-").partition(".")
            known = benchmark in self._config.benchmarks or benchmark == dataset
            if known and self._benchmarks.dataset_of(benchmark) == dataset:
                found.append((f"{dataset}/{path.stem}", benchmark, self._graph.listed(listing)))
        return found
