"""The workflow's extraction jobs: append a batch of clips, or seal a stream."""

from pathlib import Path

from motion.core.clips import Clip
from motion.core.files import write_text
from motion.core.job import Context, run_job
from motion.core.settings import Settings
from motion.store.manifest import MANIFEST, UNLISTED
from motion.streams.kinds import Stream
from motion.streams.recipe import Backend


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
    """`others` are the ids of the dataset's clips outside the `view`, which stay in the index.

    `source` is the dataset's table or folder, and `rates` are those of its `Table`. `groups` are
    the columns that its studies keep apart.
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
    backend: Backend = "numba"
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
    clips, store, stream = [clip for clip in spec.clips if clip.wanted], spec.store, spec.streams[0]
    if spec.sealing:
        set_damaged_aside(store, stream)
    extract(clips, store, spec.streams, workers=context.threads, backend=spec.backend)
    if not (sealing := spec.sealing):
        context.output.touch()
        return
    _seal(spec, sealing, clips)
    rows = (reader := StreamReader(store, stream)).rows
    for warning in extraction_warnings([reader]):
        print(f"warning: {warning}")
    numbers = {rows[clip.id] // CLIPS_PER_SHARD for clip in clips if clip.id in rows}
    shards = [shard_name(number, stream) for number in sorted(numbers)]
    write_text(
        context.output, sealing.receipt.model_copy(update={"shards": shards}).model_dump_json()
    )


def _seal(spec: ExtractionSpec, sealing: Sealing, clips: list[Clip]) -> None:
    """Publish the `clips` that were extracted. If too many were skipped, nothing changes."""
    from motion.extraction.run import check_failures
    from motion.store.metadata import lock
    from motion.store.sealing import Update
    from motion.store.sources import SOURCES, Place, Sources
    from motion.store.tables import side_table

    store, stream = spec.store, spec.streams[0]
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
    print(f"sealed {stream.name}: {len(clips):,} clips, {len(update.skipped):,} skipped")


if __name__ == "__main__":
    run_job(ExtractionSpec, main)
