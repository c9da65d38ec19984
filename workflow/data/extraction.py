"""Plan the jobs that append clips to a store, and those that render a generated dataset."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from motion.core.clips import Clip
from motion.core.files import digest
from motion.datasets.benchmarks.catalogue import Benchmarks
from motion.datasets.benchmarks.selection import batches
from motion.extraction.job import ExtractionSpec
from motion.streams.kinds import Stream
from motion.synthetic.job import RenderSpec
from workflow.config.schema import Config
from workflow.jobs.graph import Graph

EXTRACTION_JOB = "motion.extraction.job"


class ExtractionJobs:
    """Shares a dataset's clips out among jobs, so that no two benchmarks decode one clip twice."""

    def __init__(self, config: Config, benchmarks: Benchmarks, graph: Graph) -> None:
        self._config = config
        self._benchmarks = benchmarks
        self._graph = graph
        # For each store and stream, the receipt of the job that extracts each clip id.
        self._receipts: dict[tuple[str, Stream], dict[str, Path]] = defaultdict(dict)
        self._rendered: dict[str, Path] = {}

    def plan(
        self, benchmark: str, store: str, stream: Stream, wanted: Sequence[Stream]
    ) -> list[Path]:
        """Plan the extraction of one stream of a benchmark's clips.

        Args:
            benchmark: The benchmark. Those of its clips that have a job already get no other.
            store: Where the clips are appended.
            stream: The stream that is needed.
            wanted: The streams that new jobs should compute from the same decoding, with `stream`
                among them. One is left out if any of the new clips has a job for it already.

        Returns:
            The receipts of all the jobs that have some of the benchmark's clips.
        """
        located = self._benchmarks.located(benchmark).clips
        clips = [clip.unlabelled() for clip in located if clip.wanted and clip.has_video]
        receipts = self._receipts[store, stream]
        new_clips = [clip for clip in clips if clip.id not in receipts]
        streams = [other for other in wanted if not self._has_any(store, other, new_clips)]

        dataset = self._benchmarks.dataset_name(benchmark)
        for batch in batches(new_clips, self._config.extraction.clips_per_job):
            self._add_job(dataset, store, streams, batch)
        return sorted({receipts[clip.id] for clip in clips})

    def rendered(self, dataset: str) -> Path | None:
        """Plan a generated dataset's videos, and return their receipt. Any other has None."""
        synthetic = self._config.datasets[dataset].synthetic
        if not synthetic:
            return None
        if dataset not in self._rendered:
            clips = self._benchmarks.dataset(dataset).clips
            name = f"{dataset}-{digest([clip.fingerprint for clip in clips])}"
            spec = RenderSpec(domain=synthetic.domain, clips=clips)
            self._rendered[dataset] = self._graph.add(
                "render", name, "motion.synthetic.job", spec, dataset=dataset
            )
        return self._rendered[dataset]

    def _has_any(self, store: str, stream: Stream, clips: list[Clip]) -> bool:
        receipts = self._receipts[store, stream]
        return any(clip.id in receipts for clip in clips)

    def _add_job(self, dataset: str, store: str, streams: list[Stream], clips: list[Clip]) -> None:
        kinds = "-".join(stream.kind for stream in streams)
        content = digest([streams, [(clip.id, clip.fingerprint) for clip in clips]])
        backend = self._config.extraction.backend if streams[0].is_motion else "numba"
        # Validating each clip of a large dataset would slow planning down.
        spec = ExtractionSpec.model_construct(
            store=Path(store),
            streams=streams,
            clips=clips,
            backend=backend,
            rendered=self.rendered(dataset),
        )
        receipt = self._graph.add(
            "extract",
            f"{dataset}.{kinds}-{content}",
            EXTRACTION_JOB,
            spec,
            gpu=backend in ("torch", "auto"),
            store=store,
        )
        for stream in streams:
            self._receipts[store, stream] |= {clip.id: receipt for clip in clips}
