"""Refuse new clips whose motion would not mean what that of a store's other clips means."""

from collections.abc import Sequence

from motion.core.clips import Clip, video_of
from motion.core.errors import InputError
from motion.core.messages import log
from motion.store.records.inventory import Inventory
from motion.store.records.sources import SourceRegistry
from motion.streams.kinds import Stream
from motion.video.framing import are_one_rate
from motion.video.probe import measure_footage, sample_clips, stated_rates
from motion.video.suitable import CONTENT_DESCRIPTIONS, refused_contents


def check_sensor(inventory: Inventory, stream: Stream, clips: Sequence[Clip]) -> None:
    """Raise `InputError` if the new clips are of another kind of sensor than a stream's."""
    stored_content = stream.footage.content if stream.footage else None
    new_clips = [clip for clip in clips if clip.has_video and clip.id not in inventory.current]
    if not (stored_content and inventory.current and new_clips):
        return
    new_content = measure_footage(new_clips, stream).content
    if new_content and new_content in refused_contents(stream.resolved_sensor, stored_content):
        raise InputError(
            f"these files hold {CONTENT_DESCRIPTIONS[new_content]}, but {inventory.store} was "
            f"made from {CONTENT_DESCRIPTIONS[stored_content]}. "
            "Extract them into a store of their own."
        )


def check_rates(inventory: Inventory, clips: Sequence[Clip]) -> dict[str, float]:
    """Keep a store whose recipe brings clips to no one rate at the rate that its clips have.

    Returns:
        The frame rates of a sample of the videos, by their ids, for the store to remember.

    Raises:
        InputError: The store's clips have one rate, and new ones have another.
    """
    stored_videos = {video_of(clip_id) for clip_id in inventory.current}
    videos = {clip.video: clip._replace(id=clip.video) for clip in clips if clip.has_video}
    old_videos = [video for video in videos.values() if video.id in stored_videos]
    new_videos = [video for video in videos.values() if video.id not in stored_videos]
    old_rates = stated_rates(sample_clips(old_videos))
    new_rates = stated_rates(sample_clips(new_videos))

    registry = SourceRegistry.read(inventory.store)
    remembered = [registry.rate_of(video) for video in stored_videos - old_rates.keys()]
    stored_rates = [rate for rate in [*old_rates.values(), *remembered] if rate]
    all_rates = [*stored_rates, *new_rates.values()]
    if not are_one_rate(all_rates):
        spread = f"from {min(all_rates):g} to {max(all_rates):g} frames a second"
        if are_one_rate(stored_rates):
            raise InputError(
                f"{inventory.store} would have clips of {spread}, and its recipe brings them to "
                "no one rate. Convert the new videos, or extract all into a new store. To mix "
                "them all the same, give a --recipe file of `footage: null`."
            )
        log.warning(f"{inventory.store} has clips of {spread}. A new store has one rate.")
    return old_rates | new_rates
