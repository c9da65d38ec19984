"""The workflow's extraction jobs: append a batch of clips, or seal a stream."""

from pathlib import Path

from motion.core.clips import Clip
from motion.core.files import write_text
from motion.core.job import Context, run_job
from motion.core.messages import log
from motion.core.settings import Settings
from motion.core.spans import Placement
from motion.extraction.backends import BackendChoice
from motion.store.format.paths import MANIFEST, SOURCES, UNLISTED, shard_name
from motion.store.format.shards import CLIPS_PER_SHARD
from motion.store.format.tables import side_table
from motion.store.maintenance.repair import repair_stream
from motion.store.reading.stream import StreamReader, extraction_warnings
from motion.store.records.inventory import Inventory
from motion.store.records.sources import SourceLocation, SourceRegistry
from motion.store.writing.locks import lock_for_stream
from motion.store.writing.transaction import SealTransaction
from motion.streams.kinds import Stream


class Receipt(Settings):
    """What a sealing job leaves, by which the planner tells whether it must run again.

    Attributes:
        footage: A digest of the view's clips. Stored receipts have it under this name.
        content: A digest of those with their labels.
        version: Changes whenever the view has to be sealed again.
        after: The outputs of the extraction jobs that came before it.
        shards: The names of the shard files that the view's clips are in.
    """

    footage: str
    content: str
    version: str
    after: list[Path]
    shards: list[str] = []

    def is_intact(self, stream_folder: Path, sealed_at: int) -> bool:
        """Tell whether none of its files has been lost, or written to since that time in ns."""
        unlisted = stream_folder.parent / UNLISTED
        if unlisted.exists() and unlisted.stat().st_mtime_ns > sealed_at:
            return False
        if not (stream_folder / MANIFEST).exists():
            return False
        shards = [stream_folder / name for name in self.shards]
        return all(shard.exists() and shard.stat().st_mtime_ns <= sealed_at for shard in shards)


class Sealing(Settings):
    """What a job needs to seal one benchmark's view of a stream.

    Attributes:
        view: The benchmark's name.
        classes: Its classes.
        others: The ids of the dataset's clips outside the view, which stay in the index.
        source: The dataset's table or folder.
        rates: The frame rates of its videos, as far as reading it has found them.
        placements: Where the times of its table's rows lie in those videos.
        groups: The columns that its studies keep apart.
        max_failed: The share of clips that may be skipped.
        receipt: What the job leaves, but for the shards.
    """

    view: str
    classes: list[str]
    others: list[str]
    source: Path
    rates: dict[str, float]
    placements: dict[str, Placement]
    groups: list[str]
    max_failed: float
    receipt: Receipt


class ExtractionSpec(Settings):
    """What an extraction job is to do.

    Attributes:
        store: The store's folder.
        streams: The streams to fill. A sealing job seals the first.
        clips: The clips. A sealing job is given all of its view, even those unused or not found.
        backend: What computes the streams.
        sealing: How to seal, or None for a job that only appends.
        rendered: The receipt of the job that generated the footage, if one did.
    """

    store: Path
    streams: list[Stream]
    clips: list[Clip]
    backend: BackendChoice = "numba"
    sealing: Sealing | None = None
    rendered: Path | None = None


def main(spec: ExtractionSpec, context: Context) -> None:
    """Append what the store lacks. A sealing job does so too, in case a shard has been lost."""
    # The planner imports this module for its specs, and must not wait for the decoder.
    from motion.extraction.run import extract

    if context.gpus:
        from motion.kernels.tensors import require_gpus

        require_gpus(context.gpus)
    clips = [clip for clip in spec.clips if clip.wanted]
    stream = spec.streams[0]
    if spec.sealing:
        repair_stream(spec.store, stream)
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

    store = spec.store
    stream = spec.streams[0]
    with lock_for_stream(store, stream):
        transaction = SealTransaction(Inventory(store), [stream], clips, set(sealing.others))
        skipped = transaction.skipped
        check_failures(skipped, len(clips), sealing.max_failed, "extraction.max_failed")
        if stream.is_motion:
            ids = [*sealing.others, *(clip.id for clip in clips)]
            location = SourceLocation.of(sealing.source, store)
            registry = SourceRegistry.read(store).with_rates(sealing.rates)
            registry = registry.with_placements(sealing.placements)
            registry = registry.with_one_source(location, ids, sealing.groups)
            table = side_table(sealing.classes, spec.clips)
            transaction.commit({sealing.view: table}, {SOURCES: registry.model_dump_json()})
        else:  # a cache of frames has no table and no source of its own
            transaction.commit(tables={}, other_files={})
    log.info(f"sealed {stream.name}: {len(clips):,} clips, {len(skipped):,} skipped")


if __name__ == "__main__":
    run_job(ExtractionSpec, main)
