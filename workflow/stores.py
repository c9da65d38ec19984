"""Plan the jobs that fill stores: rendering, extraction and sealing."""

import zlib
from pathlib import Path

from motion.clips import UNUSED, Clip
from motion.extraction.job import ExtractionSpec, Sealing
from motion.files import digest
from motion.recipe import Kind
from motion.store.manifest import WORK
from motion.synthetic.job import RenderSpec
from workflow.benchmarks import Benchmarks
from workflow.jobs import CACHE, RESULTS, Jobs
from workflow.schema import Config

MODULE = "motion.extraction.job"


class Stores:
    """No job here has a code digest: a stream's name holds its algorithm's version."""

    def __init__(self, config: Config, benchmarks: Benchmarks, jobs: Jobs) -> None:
        self._config, self._benchmarks, self._jobs = config, benchmarks, jobs

    def path(self, benchmark: str, kind: Kind) -> Path:
        """RGB frames show people, so they lie outside `results/`."""
        folder = CACHE / "frames" if kind == "rgb" else RESULTS / "stores"
        return folder / f"{self._benchmarks.dataset_of(benchmark)}.zarr"

    def sealed(self, benchmark: str, kind: Kind) -> Path:
        """Return the receipt that says that a benchmark's stream can be read.

        Receipts lie inside their store, so they go wherever it goes.
        """
        stream, store = self._config.streams()[kind], self.path(benchmark, kind)
        name = f"{benchmark}.{stream.name}"
        if ("seal", name) not in self._jobs:
            table = self._benchmarks.located(benchmark)
            clips = [clip for clip in table.clips if clip.path and set(clip.splits) != {UNUSED}]
            sealing = Sealing(
                view=benchmark,
                others=sorted(set(self._benchmarks.footage_ids(benchmark)) - {c.id for c in clips}),
                max_failed=self._config.extraction.max_failed,
            )
            spec = ExtractionSpec(store=store, streams=[stream], clips=clips, sealing=sealing)
            rendered = self._rendered(benchmark, clips)
            receipts = [
                self._extracted(benchmark, kind, batch, rendered) for batch in self._batches(clips)
            ]
            version = digest([sealing, [clip._replace(path="") for clip in clips]])
            self._jobs.add(
                "seal", name, MODULE, spec, version=version, inputs=receipts, after=rendered
            )
        return store / WORK / "sealed" / name

    def _batches(self, clips: list[Clip]) -> list[list[Clip]]:
        """Share clips out by a hash of their video's id, so that a new clip changes one batch."""
        count = 2 ** (len(clips) // self._config.extraction.clips_per_job).bit_length()
        batches: list[list[Clip]] = [[] for _ in range(count)]
        for clip in clips:
            batches[zlib.crc32(clip.video.encode()) % count].append(clip)
        return [batch for batch in batches if batch]

    def _extracted(self, benchmark: str, kind: Kind, clips: list[Clip], after: list[Path]) -> Path:
        """Flow and MHI come from one decoding. The job leaves out whichever the store has."""
        store, on_cpu = self.path(benchmark, kind), kind == "rgb"
        streams = [s for s in self._config.streams().values() if (s.kind == "rgb") == on_cpu]
        content = digest([streams, [(clip.id, clip.fingerprint) for clip in clips]])
        name = f"{benchmark}.{'rgb' if on_cpu else 'motion'}-{content}"
        if ("extract", name) not in self._jobs:
            backend = "numba" if on_cpu else self._config.extraction.backend
            spec = ExtractionSpec(store=store, streams=streams, clips=clips, backend=backend)
            self._jobs.add("extract", name, MODULE, spec, after=after)
        return store / WORK / "extracted" / name

    def _rendered(self, benchmark: str, clips: list[Clip]) -> list[Path]:
        dataset = self._benchmarks.dataset_of(benchmark)
        if not (synthetic := self._config.datasets[dataset].synthetic):
            return []
        name = f"{benchmark}-{digest([clip.fingerprint for clip in clips])}"
        spec = RenderSpec(domain=synthetic.domain, clips=clips)
        self._jobs.add("render", name, "motion.synthetic.job", spec)
        return [CACHE / "footage" / dataset / f"{name}.rendered"]
