"""Open one clip of each kind before any job, and stop a study that could not read them."""

import json

from motion.core.errors import InputError
from motion.core.files import digest
from motion.core.messages import log
from motion.extraction.job import ExtractionSpec
from motion.streams.kinds import Stream
from workflow.data.planner import Planner


def check_readable(planner: Planner, benchmark: str) -> None:
    """Decode the first frames of each kind of footage that a planned study has to extract.

    Raises:
        InputError: The kinds that cannot be read are more of the clips than extraction may skip.
            If they are fewer, they get a warning.
    """
    streams = _planned_streams(planner)
    if not streams:  # as for a ready store
        return
    from motion.video.probe import find_unreadable_kinds  # the decoder is slow to import

    clips = [clip for clip in planner.benchmarks.located(benchmark).clips if clip.wanted]
    for stream in streams:
        kinds = find_unreadable_kinds([clip for clip in clips if clip.has_video], stream)
        causes = " ".join(kind.describe() for kind in kinds)
        if sum(kind.n_clips for kind in kinds) > planner.config.extraction.max_failed * len(clips):
            raise InputError(causes)
        if kinds:
            log.warning(f"{causes} Extraction will skip what it cannot read.")


def _planned_streams(planner: Planner) -> list[Stream]:
    """Return a stream for each way in which the planned jobs read the files."""
    streams: dict[str, Stream] = {}
    for rule, name in planner.graph.jobs:
        if rule == "seal":
            spec = json.loads(planner.graph.spec(rule, name)) | {"clips": []}
            for stream in ExtractionSpec.model_validate(spec).streams:
                streams.setdefault(digest(stream.resolved_reading()), stream)
    return list(streams.values())
