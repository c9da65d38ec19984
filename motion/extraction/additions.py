"""Refuse new clips whose motion would not mean what that of a store's other clips means."""

from collections.abc import Sequence

from motion.core.clips import Clip, video_of
from motion.core.errors import InputError
from motion.core.messages import log
from motion.store.holdings import Holdings
from motion.store.sources import Sources
from motion.streams.kinds import Stream
from motion.video.framing import is_same_rate
from motion.video.probe import measure_footage, sample_clips, stated_rates
from motion.video.suitable import CONTENT_DESCRIPTIONS, refused_contents


def check_sensor(held: Holdings, stream: Stream, clips: Sequence[Clip]) -> None:
    """Raise `InputError` if the new clips are of another kind of sensor than a stream's."""
    new = [clip for clip in clips if clip.has_video and clip.id not in held.current]
    if not (held.current and new and stream.footage and stream.footage.content):
        return
    found = measure_footage(new, stream).content
    if found and found in refused_contents(stream.device, stream.footage.content):
        raise InputError(
            f"these files hold {CONTENT_DESCRIPTIONS[found]}, but {held.store} was made from "
            f"{CONTENT_DESCRIPTIONS[stream.footage.content]}. "
            "Extract them into a store of their own."
        )


def check_rates(held: Holdings, clips: Sequence[Clip]) -> dict[str, float]:
    """Keep a store whose recipe brings clips to no one rate at the rate that its clips have.

    Returns:
        The frame rates of a sample of the videos, by their ids, for the store to remember.

    Raises:
        InputError: The store's clips have one rate, and new ones have another.
    """
    store = held.store
    sources = Sources.read(store)
    stored_videos = {video_of(name) for name in held.current}
    videos = {clip.video: clip._replace(id=clip.video) for clip in clips if clip.has_video}.values()
    old = stated_rates(sample_clips([video for video in videos if video.id in stored_videos]))
    new = stated_rates(sample_clips([video for video in videos if video.id not in stored_videos]))
    remembered = [sources.rate_of(video) for video in stored_videos - old.keys()]
    stored = [rate for rate in [*old.values(), *remembered] if rate]
    rates = [*stored, *new.values()]
    if rates and not is_same_rate(min(rates), max(rates)):
        mixed = f"from {min(rates):g} to {max(rates):g} frames a second"
        if not stored or is_same_rate(min(stored), max(stored)):
            raise InputError(
                f"{store} would have clips of {mixed}, and its recipe brings them to no one rate. "
                "Convert the new videos, or extract all into a new store. To mix them all the "
                "same, give a --recipe file of `footage: null`."
            )
        log.warning(f"{store} has clips of {mixed}. A new store has one rate.")
    return old | new
