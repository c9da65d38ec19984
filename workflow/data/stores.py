"""Plan the jobs that fill stores: rendering, extraction and sealing."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from motion.core.clips import Clip
from motion.core.errors import InputError
from motion.core.files import digest
from motion.datasets.benchmarks import Benchmarks
from motion.datasets.people import person_columns
from motion.datasets.selection import batches
from motion.datasets.spreadsheet import column_name
from motion.extraction.job import ExtractionSpec, Receipt, Sealing
from motion.store.erased import refuse_erased
from motion.store.manifest import WORK
from motion.store.reader import require_stream
from motion.streams.kinds import Stream
from motion.synthetic.job import RenderSpec
from workflow.config.schema import Config, Study
from workflow.jobs.graph import Graph

MODULE = "motion.extraction.job"


class UnavailableError(InputError):
    """A figure cannot be measured with this data. Its row says why, and the table is built."""


class _Content(NamedTuple):
    """A dataset's clips outside a view; a digest of the view's clips; and one of all about them."""

    others: list[str]
    footage: str
    everything: str


class Stores:
    """Receipts lie inside their store, so they go wherever it goes."""

    def __init__(self, config: Config, benchmarks: Benchmarks, graph: Graph) -> None:
        self._config, self._benchmarks, self._graph = config, benchmarks, graph
        # For each store and stream, the job that extracts each clip: no two views decode it twice.
        self._planned: dict[tuple[str, Stream], dict[str, Path]] = defaultdict(dict)
        self._content, self._earlier = cache(self._content_of), cache(self._earlier_receipt)
        self.rendered = cache(self._rendered)
        self._side_rows, self._deleted = cache(self._rows_of), cache(self._count_deleted)

    def location(self, benchmark: str, stream: Stream) -> str:
        """RGB frames show people, so they lie outside `results/`."""
        dataset = self._benchmarks.dataset_of(benchmark)
        if not (store := self._benchmarks.ready_store(benchmark)):
            return str(self._benchmarks.own_store(dataset, rgb=not stream.is_motion))
        contents = self._benchmarks.contents(store)
        if all(held.kind != stream.kind for held in contents.streams.values()):
            raise UnavailableError(f"{dataset} is a store with no {stream.title}")
        require_stream(store, contents, stream)
        return store

    def sealed(self, benchmark: str, stream: Stream, recipe: Sequence[Stream]) -> Path | None:
        """Return the receipt that says that a benchmark's stream can be read, if it needs one.

        What else of the `recipe` is lacking comes from the same decoding.
        """
        store = self.location(benchmark, stream)
        if self._benchmarks.ready_store(benchmark):
            return None
        if not stream.is_motion:
            self.require_videos(benchmark)
        name, path = self._receipt(benchmark, stream)
        if ("seal", name) not in self._graph.jobs:
            table, others = self._benchmarks.located(benchmark), self._content(benchmark).others
            refuse_erased(Path(store), table.clips)
            dataset = self._benchmarks.dataset_of(benchmark)
            listed = self._side_rows(benchmark)
            receipt = self._next_receipt(benchmark, stream, recipe)
            limit = self._config.extraction.max_failed
            spec = ExtractionSpec.model_construct(
                store=Path(store),
                streams=[stream],
                clips=listed if stream.is_motion else [clip.unlabelled() for clip in listed],
                sealing=Sealing(
                    view=benchmark,
                    classes=table.classes,
                    others=others,
                    source=self._benchmarks.source(dataset),
                    rates=dict(table.rates),
                    groups=self._groups(benchmark),
                    max_failed=limit,
                    receipt=receipt,
                ),
                rendered=self.rendered(dataset),
            )
            self._graph.add("seal", name, MODULE, spec, version=receipt.version, store=store)
        return path

    def require_videos(self, benchmark: str) -> None:
        """Raise `UnavailableError` unless RGB frames can be had of all a benchmark's clips."""
        dataset = self._benchmarks.dataset_of(benchmark)
        if self._benchmarks.ready_store(benchmark):
            raise UnavailableError(f"{dataset} is a store with no RGB")
        if deleted := self._deleted(benchmark):
            raise UnavailableError(
                f"{deleted:,} clip(s) have no video, and only their motion is left"
            )

    def _count_deleted(self, benchmark: str) -> int:
        clips = self._benchmarks.located(benchmark).clips
        return sum(clip.wanted and not clip.has_video for clip in clips)

    def _rows_of(self, benchmark: str) -> list[Clip]:
        """Return the clips of a view's side table. A study's has only the columns that it uses."""
        table, studies = self._benchmarks.located(benchmark), self._studies(benchmark)
        if not studies:
            return table.clips
        named = [*self._groups(benchmark), *person_columns(table.attributes())]
        for study in studies:
            named += filter(None, [study.recording, *study.sensitive])
        kept = list(map(column_name, named))
        return [clip.only(kept) for clip in table.clips]

    def _studies(self, benchmark: str) -> list[Study]:
        dataset_of = self._benchmarks.dataset_of
        studies = self._config.studies.values()
        return [study for study in studies if dataset_of(study.dataset) == dataset_of(benchmark)]

    def _groups(self, benchmark: str) -> list[str]:
        """Return the columns that the studies of a benchmark's dataset name, to keep them apart."""
        studies = self._studies(benchmark)
        named = [x.group or self._config.benchmark(x.dataset).apart for x in studies]
        return sorted({column_name(column) for column in named if column})

    def _receipt(self, benchmark: str, stream: Stream) -> tuple[str, Path]:
        name = f"{benchmark}.{stream.name}"
        return name, Path(self.location(benchmark, stream), WORK, "sealed", name)

    def _content_of(self, benchmark: str) -> _Content:
        table = self._benchmarks.located(benchmark)
        wanted = {clip.id: clip.fingerprint for clip in table.clips if clip.wanted}
        others = sorted(set(self._benchmarks.footage_ids(benchmark)) - set(wanted))
        rows = [(*clip[:4], bool(clip.path), *clip[5:]) for clip in self._side_rows(benchmark)]
        everything = [others, table.classes, rows, self._config.extraction.max_failed]
        everything += self._groups(benchmark)
        return _Content(others, digest(wanted), digest(everything))

    def _earlier_receipt(self, benchmark: str, stream: Stream) -> Receipt | None:
        """Return the last seal's receipt, if these same clips were extracted for it."""
        _, path = self._receipt(benchmark, stream)
        if not path.exists():
            return None
        receipt = Receipt.model_validate_json(path.read_bytes())
        known = all(self._graph.recall("extract", file) for file in receipt.after)
        return receipt if known and receipt.footage == self._content(benchmark).footage else None

    def _next_receipt(self, benchmark: str, stream: Stream, recipe: Sequence[Stream]) -> Receipt:
        """A seal that still holds is planned just as it was, and so reruns nothing."""
        _, path = self._receipt(benchmark, stream)
        _, footage, content = self._content(benchmark)
        earlier, folder = self._earlier(benchmark, stream), path.parents[2] / stream.name
        sealed_at = path.stat().st_mtime_ns if path.exists() else 0
        holds = earlier and earlier.content == content and earlier.is_intact(folder, sealed_at)
        return Receipt(
            footage=footage,
            content=content,
            version=earlier.version if earlier and holds else digest([content, sealed_at]),
            after=earlier.after if earlier else self._extracted(benchmark, stream, recipe),
        )

    def _extracted(self, benchmark: str, stream: Stream, recipe: Sequence[Stream]) -> list[Path]:
        store, planned = self.location(benchmark, stream), self._planned
        located = self._benchmarks.located(benchmark).clips
        clips = [clip.unlabelled() for clip in located if clip.wanted and clip.has_video]
        new = [clip for clip in clips if clip.id not in planned[store, stream]]
        streams = [
            other
            for other in recipe
            if other == stream
            or (
                other.is_motion
                and stream.is_motion
                and not self._earlier(benchmark, other)
                and not any(clip.id in planned[store, other] for clip in new)
            )
        ]
        backend = self._config.extraction.backend if stream.is_motion else "numba"
        rendered = self.rendered(dataset := self._benchmarks.dataset_of(benchmark))
        for batch in batches(new, self._config.extraction.clips_per_job):
            content = digest([streams, [(clip.id, clip.fingerprint) for clip in batch]])
            name = f"{dataset}.{'-'.join(s.kind for s in streams)}-{content}"
            spec = ExtractionSpec.model_construct(
                store=Path(store), streams=streams, clips=batch, backend=backend, rendered=rendered
            )
            can_use_gpu = backend in ("torch", "auto")
            made = self._graph.add("extract", name, MODULE, spec, gpu=can_use_gpu, store=store)
            for each in streams:
                planned[store, each] |= dict.fromkeys((clip.id for clip in batch), made)
        return sorted({planned[store, stream][clip.id] for clip in clips})

    def _rendered(self, dataset: str) -> Path | None:
        """Plan a generated dataset's videos."""
        if not (synthetic := self._config.datasets[dataset].synthetic):
            return None
        clips = self._benchmarks.dataset(dataset).clips
        name = f"{dataset}-{digest([clip.fingerprint for clip in clips])}"
        spec = RenderSpec(domain=synthetic.domain, clips=clips)
        return self._graph.add("render", name, "motion.synthetic.job", spec, dataset=dataset)
