"""Plan features of clips. They lie in the cache, since those of RGB frames show appearance."""

from pathlib import Path

from models.features.settings import Extractor, ExtractorSpec, StreamSource
from motion.core.errors import InputError, UnavailableError
from motion.datasets.benchmarks.selection import Selection
from motion.streams.kinds import Kind
from workflow.data.planner import Planner


def plan_features(planner: Planner, extractor: Extractor, clips: Selection) -> list[Path]:
    """Plan the files that hold a frozen encoder's features of some clips.

    An image model has RGB frames decoded from the videos. All else is read from stores.

    Raises:
        UnavailableError: The videos or the streams cannot be had.
    """
    streams = extractor.network.streams
    is_image_model = extractor.frames is not None
    decodes_videos = is_image_model and not all(stream.is_motion for stream in streams.values())
    if decodes_videos:
        planner.stores.require_videos(clips.benchmark)

    def build_spec(batch: Selection, max_failed: float) -> ExtractorSpec:
        if not decodes_videos:
            return ExtractorSpec(extractor=extractor, source=planner.source(streams, batch))
        return ExtractorSpec.model_construct(
            extractor=extractor,
            clips=batch.unlabelled(),
            rendered=planner.stores.rendered(clips.dataset),
            max_failed=max_failed,
        )

    kind = f"{'-'.join(streams)}-{planner.graph.identity(extractor)}"
    return planner.features.files(kind, clips, "models.features.extract", build_spec, gpu=True)


def plan_stream_source(planner: Planner, kind: Kind, clips: Selection) -> StreamSource:
    """Plan one stream of some clips, for a job that goes through them one at a time.

    Motion is extracted into a store. RGB frames are decoded by the job, and never written down.

    Raises:
        UnavailableError: The videos or the stream cannot be had.
    """
    stream = planner.streams([kind])[kind]
    if stream.is_motion:
        return StreamSource(stream=stream, source=planner.source([kind], clips))
    planner.stores.require_videos(clips.benchmark)
    rendered = planner.stores.rendered(clips.dataset)
    return StreamSource.model_construct(stream=stream, clips=clips.unlabelled(), rendered=rendered)


def failure_limit(stream_source: StreamSource, max_failed: float) -> float:
    """Return the share of a stream's clips that a job may find unreadable.

    A job that decodes videos is held to `max_failed`. One that reads a store may skip any share,
    since that limit was applied when the store was sealed.
    """
    return 1 if stream_source.source else max_failed


def imported_features(planner: Planner, name: str, dataset: str) -> list[Path]:
    """Return a dataset's files in the config's `features.NAME`, and name jobs by their content.

    Raises:
        UnavailableError: It lists none for this dataset.
        InputError: One of them is missing.
    """
    files = planner.config.features[name].files.get(dataset)
    if not files:
        raise UnavailableError(f"features.{name} has no files for {dataset}")
    paths = [Path(file).expanduser() for file in files]
    for path in paths:
        if not path.is_file():
            raise InputError(f"features.{name}: {path} is missing")
        planner.graph.outside(path, planner.checksum(path))
    return paths
