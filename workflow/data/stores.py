"""Plan the streams of stores: where each lies, and the sealing job that makes it readable.

A sealing job waits for the extraction of a benchmark's clips, and leaves a receipt that says how it
was planned. Receipts lie inside their store, so they go wherever it goes.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from motion.core.clips import Clip
from motion.core.errors import UnavailableError
from motion.core.files import digest
from motion.datasets.benchmarks.catalogue import Benchmarks
from motion.extraction.job import ExtractionSpec, Receipt, Sealing
from motion.store.format.paths import WORK
from motion.store.reading.choose import require_stream
from motion.store.records.erased import refuse_erased
from motion.streams.kinds import Stream
from workflow.config.schema import Config
from workflow.data.extraction import EXTRACTION_JOB, ExtractionJobs
from workflow.data.side_tables import group_columns, side_table_clips
from workflow.jobs.graph import Graph


class _SealContent(NamedTuple):
    """What the sealing of a benchmark puts into a store, whichever the stream.

    Attributes:
        clips: The rows of its side table.
        groups: The columns that its studies keep apart.
        other_ids: The ids of the dataset's clips outside the benchmark.
        footage_digest: Changes when its clips must be extracted again.
        content_digest: Changes when they must be sealed again, as after a change of labels.
    """

    clips: list[Clip]
    groups: list[str]
    other_ids: list[str]
    footage_digest: str
    content_digest: str


class Stores:
    """Plans what the datasets' stores must hold. A user's ready store is only read."""

    def __init__(self, config: Config, benchmarks: Benchmarks, graph: Graph) -> None:
        self._config = config
        self._benchmarks = benchmarks
        self._graph = graph
        self._extraction = ExtractionJobs(config, benchmarks, graph)
        self._companions: dict[tuple[str, Stream], Sequence[Stream]] = {}
        self._seal_content = cache(self._find_seal_content)
        self._last_receipt = cache(self._read_last_receipt)
        self._n_deleted = cache(self._count_deleted)

    def location(self, benchmark: str, stream: Stream) -> str:
        """Return the path or address of the store that has a benchmark's stream.

        RGB frames show people, so their store lies outside `results/`.

        Raises:
            UnavailableError: The dataset is a ready store with no stream of this kind.
            InputError: It has one, but with other settings.
        """
        dataset = self._benchmarks.dataset_name(benchmark)
        store = self._benchmarks.ready_store(benchmark)
        if not store:
            return str(self._benchmarks.store_path(dataset, rgb=not stream.is_motion))
        contents = self._benchmarks.contents(store)
        if all(stored.kind != stream.kind for stored in contents.streams.values()):
            name = self._config.public_name(dataset)
            raise UnavailableError(f"{name} is a store with no {stream.title}")
        require_stream(store, contents, stream)
        return store

    def extract_together(self, benchmark: str, streams: Sequence[Stream]) -> None:
        """Have streams of several recipes computed from one decoding, once any of them is needed.

        They must share their framing, as the strengths of a sweep do.
        """
        for stream in streams:
            self._companions[benchmark, stream] = streams

    def sealed(self, benchmark: str, stream: Stream, recipe: Sequence[Stream]) -> Path | None:
        """Plan the extraction and the sealing of a benchmark's stream.

        Args:
            benchmark: The benchmark.
            stream: The stream that is needed.
            recipe: All the config's streams. Other motion that the store lacks is computed from
                the same decoding.

        Returns:
            The receipt that says that the stream can be read, or None for a ready store.
        """
        store = self.location(benchmark, stream)
        if self._benchmarks.ready_store(benchmark):
            return None
        if not stream.is_motion:
            self.require_videos(benchmark)
        receipt = self._receipt_path(benchmark, stream)
        if ("seal", receipt.name) not in self._graph.jobs:
            self._add_seal(receipt.name, benchmark, store, stream, recipe)
        return receipt

    def rendered(self, dataset: str) -> Path | None:
        """Plan a generated dataset's videos, and return their receipt. Any other has None."""
        return self._extraction.rendered(dataset)

    def require_videos(self, benchmark: str) -> None:
        """Raise `UnavailableError` unless all of a benchmark's clips have videos to decode."""
        if self._benchmarks.ready_store(benchmark):
            dataset = self._benchmarks.dataset_name(benchmark)
            name = self._config.public_name(dataset)
            raise UnavailableError(f"{name} is a store with no RGB")
        n_deleted = self._n_deleted(benchmark)
        if n_deleted > 0:
            raise UnavailableError(
                f"{n_deleted:,} clip(s) have no video, and only their motion is left"
            )

    def _count_deleted(self, benchmark: str) -> int:
        clips = self._benchmarks.located(benchmark).clips
        return sum(clip.wanted and not clip.has_video for clip in clips)

    def _add_seal(
        self, name: str, benchmark: str, store: str, stream: Stream, recipe: Sequence[Stream]
    ) -> None:
        table = self._benchmarks.located(benchmark)
        content = self._seal_content(benchmark)
        refuse_erased(Path(store), table.clips)
        dataset = self._benchmarks.dataset_name(benchmark)
        receipt = self._next_receipt(benchmark, stream, recipe)
        sealing = Sealing(
            view=benchmark,
            classes=table.classes,
            others=content.other_ids,
            source=self._benchmarks.source(dataset),
            rates=dict(table.rates),
            placements=dict(table.placements),
            groups=content.groups,
            max_failed=self._config.extraction.max_failed,
            receipt=receipt,
        )
        # Only a store of motion has a side table.
        clips = content.clips if stream.is_motion else [clip.unlabelled() for clip in content.clips]
        spec = ExtractionSpec.model_construct(
            store=Path(store),
            streams=[stream],
            clips=clips,
            sealing=sealing,
            rendered=self.rendered(dataset),
        )
        self._graph.add("seal", name, EXTRACTION_JOB, spec, version=receipt.version, store=store)

    def _find_seal_content(self, benchmark: str) -> _SealContent:
        table = self._benchmarks.located(benchmark)
        fingerprints = {clip.id: clip.fingerprint for clip in table.clips if clip.wanted}
        other_ids = sorted(set(self._benchmarks.footage_ids(benchmark)) - set(fingerprints))
        clips = side_table_clips(self._config, self._benchmarks, benchmark)
        groups = group_columns(self._config, self._benchmarks, benchmark)
        rows = [_without_path(clip) for clip in clips]
        content = [other_ids, table.classes, rows, self._config.extraction.max_failed, *groups]
        return _SealContent(clips, groups, other_ids, digest(fingerprints), digest(content))

    def _receipt_path(self, benchmark: str, stream: Stream) -> Path:
        return Path(self.location(benchmark, stream), WORK, "sealed", f"{benchmark}.{stream.name}")

    def _read_last_receipt(self, benchmark: str, stream: Stream) -> Receipt | None:
        """Return the last seal's receipt, if these same clips were extracted for it."""
        path = self._receipt_path(benchmark, stream)
        if not path.exists():
            return None
        receipt = Receipt.model_validate_json(path.read_bytes())
        if not all(self._graph.recall("extract", extracted) for extracted in receipt.after):
            return None
        if receipt.footage != self._seal_content(benchmark).footage_digest:
            return None
        return receipt

    def _next_receipt(self, benchmark: str, stream: Stream, recipe: Sequence[Stream]) -> Receipt:
        """Return the receipt to leave. A seal that still holds keeps its own, and is not rerun."""
        store = self.location(benchmark, stream)
        content = self._seal_content(benchmark)
        path = self._receipt_path(benchmark, stream)
        sealed_at = path.stat().st_mtime_ns if path.exists() else 0
        version = digest([content.content_digest, sealed_at])
        last = self._last_receipt(benchmark, stream)
        if last:
            extracted = last.after
            is_unchanged = last.content == content.content_digest
            if is_unchanged and last.is_intact(Path(store, stream.name), sealed_at):
                version = last.version
        else:
            wanted = self._streams_to_extract(benchmark, stream, recipe)
            extracted = self._extraction.plan(benchmark, store, stream, wanted)
        return Receipt(
            footage=content.footage_digest,
            content=content.content_digest,
            version=version,
            after=extracted,
        )

    def _streams_to_extract(
        self, benchmark: str, stream: Stream, recipe: Sequence[Stream]
    ) -> list[Stream]:
        """Return an RGB stream alone, or else all the motion that goes with it and is unsealed."""
        if not stream.is_motion:
            return [stream]
        companions = self._companions.get((benchmark, stream), [])
        motion = [other for other in dict.fromkeys([*recipe, *companions]) if other.is_motion]
        return [other for other in motion if not self._last_receipt(benchmark, other)]


def _without_path(clip: Clip) -> tuple[object, ...]:
    """Return a clip's row with only whether its video was found, so that videos can be moved."""
    return (
        clip.id,
        clip.label,
        clip.splits,
        clip.attributes,
        bool(clip.path),
        clip.start,
        clip.end,
        clip.fingerprint,
    )
