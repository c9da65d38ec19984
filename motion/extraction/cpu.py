"""Extract one clip on one core."""

from collections.abc import Sequence

from motion.clips import Clip
from motion.store.shards import compress
from motion.streams import Stream
from motion.video.sample import computed


def extract_clip(clip: Clip, streams: Sequence[Stream], backend: str) -> list[bytes]:
    """Return a clip's compressed chunk for each stream."""
    return [compress(stored) for stored in computed(clip, streams, backend)]
