"""The workflow's extraction jobs: append a batch of clips, or seal a stream."""

from pathlib import Path

from motion.core.clips import Clip
from motion.core.files import write_text
from motion.core.job import Context, run_job
from motion.core.messages import log
from motion.core.settings import Settings
from motion.extraction.backends import BackendChoice
from motion.store.manifest import MANIFEST, UNLISTED
from motion.streams.kinds import Stream


class Receipt(Settings):
    """What a sealing job leaves for the planner: how it was planned, and the shards of its view."""

    footage: str  # a digest of the clips
    content: str  # and one of their labels too
    version: str
    after: list[Path]
    shards: list[str] = []

    def is_intact(self, stream_folder: Path, sealed_at: int) -> bool:
        """Tell whether none of its files has been lost, or written to since that time in ns."""
        unlisted = stream_folder.parent / UNLISTED
        if unlisted.exists() and unlisted.stat().st_mtime_ns > sealed_at:
            return False
        return (stream_folder / MANIFEST).exists() and all(
            shard.exists() and shard.stat().st_mtime_ns <= sealed_at
            for shard in map(stream_folder.joinpath, self.shards)
        )


class Sealing(Settings):
    """What a job needs to seal one benchmark's view of a stream.

    Attributes:
        view: The benchmark's name.
        classes: Its classes.
        others: The ids of the dataset's clips outside the view, which stay in the index.
        source: The dataset's table or folder.
        rates: The frame rates of its videos, as far as reading it has found them.
        groups: The columns that its studies keep apart.
        max_failed: The share of clips that may be skipped.
        receipt: What the job leaves, but for the shards.
    """

    view: str
    classes: list[str]
    others: list[str]
    source: Path
    rates: dict[str, float]
    groups: list[str]
    max_failed: float
    receipt: Receipt


class ExtractionSpec(Settings):
    """A sealing job is given all the clips of its view, even those that are unused or not found."""

    store: Path
    streams: list[Stream]
    clips: list[Clip]
    backend: BackendChoice = "numba"
    sealing: Sealing | None = None
    rendered: Path | None = None  # the receipt of generated footage


def main(spec: ExtractionSpec, context: Context) -> None:
    """Append what the store lacks. A sealing job does so too, in case a shard has been lost."""
    from motion.extraction.run import extract
    from motion.store.reader import StreamReader, extraction_warnings
    from motion.store.repair import set_damaged_aside
    from motion.store.shards import CLIPS_PER_SHARD, shard_name

    if context.gpus:
        from motion.kernels.tensors import require_gpus

        require_gpus(context.gpus)
    clips = [clip for clip in spec.clips if clip.wanted]
    stream = spec.streams[0]
    if spec.sealing:
        set_damaged_aside(spec.store, stream)
    extract(clips, spec.store, spec.streams, workers=context.threads, backend=spec.backend)
    if not spec.sealing:
        context.output.touch()
        return

    _seal(spec, spec.sealing, clips)
    reader = StreamReader(spec.store, stream)
    for warning in extraction_warnings([reader]):
        log.warning(warning)
    rows = [reader.rows[clip.id] for clip in clips if clip.id in reader.rows]
    shard_numbers = sorted({row // CLIPS_PER_SHARD for row in rows})
    shards = [shard_name(number, stream) for number in shard_numbers]
    receipt = spec.sealing.receipt.model_copy(update={"shards": shards})
    write_text(context.output, receipt.model_dump_json())


def _seal(spec: ExtractionSpec, sealing: Sealing, clips: list[Clip]) -> None:
    """Publish the `clips` that were extracted. If too many were skipped, nothing changes."""
    from motion.extraction.run import check_failures
    from motion.store.metadata import lock
    from motion.store.sealing import Update
    from motion.store.sources import SOURCES, Place, Sources
    from motion.store.tables import side_table

    store = spec.store
    stream = spec.streams[0]
    with lock(store, rgb=not stream.is_motion):
        update = Update(store, [stream], clips, set(sealing.others))
        check_failures(update.skipped, len(clips), sealing.max_failed, "extraction.max_failed")
        if stream.is_motion:
            ids = [*sealing.others, *(clip.id for clip in clips)]
            place = Place.of(sealing.source, store)
            sources = Sources.read(store).with_rates(sealing.rates)
            sources = sources.with_one_source(place, ids, sealing.groups)
            table = side_table(sealing.classes, spec.clips)
            update.commit({sealing.view: table}, {SOURCES: sources.model_dump_json()})
        else:
            update.commit({}, {})
    log.info(f"sealed {stream.name}: {len(clips):,} clips, {len(update.skipped):,} skipped")


if __name__ == "__main__":
    run_job(ExtractionSpec, main)
