"""The workflow's extraction jobs: append a batch of clips, or seal a stream."""

from pathlib import Path

from motion.clips import Clip
from motion.job import Context, run_job
from motion.recipe import Backend, Stream
from motion.settings import Settings


class Sealing(Settings):
    """`others` are the ids of the dataset's clips outside the `view`, which stay in the index."""

    view: str
    others: list[str]
    max_failed: float


class ExtractionSpec(Settings):
    store: Path
    streams: list[Stream]
    clips: list[Clip]
    backend: Backend = "numba"
    sealing: Sealing | None = None


def main(spec: ExtractionSpec, context: Context) -> None:
    """Append what the store lacks. A sealing job does so too, in case a shard has been lost."""
    from motion.extraction.run import check_failures, extract
    from motion.store.writer import seal, write_side_table

    extract(spec.clips, spec.store, spec.streams, workers=context.threads, backend=spec.backend)
    if spec.sealing:
        others = set(spec.sealing.others)
        for stream in spec.streams:
            skipped = seal(spec.store, stream, spec.clips, others)
            print(f"sealed {stream.name}: {len(spec.clips):,} clips, {len(skipped):,} skipped")
            check_failures(
                skipped, len(spec.clips), spec.sealing.max_failed, "extraction.max_failed"
            )
        write_side_table(spec.store, spec.sealing.view, spec.clips)
    context.output.touch()


if __name__ == "__main__":
    run_job(ExtractionSpec, main)
