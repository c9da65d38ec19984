"""Give a video's packets and frames times that run on, whatever their timestamps do."""

import math
from collections.abc import Iterable, Iterator

import av
from av.format import Flags
from av.video.stream import VideoStream

from motion.errors import ClipError
from motion.video.picture import Picture

# Seconds. In a broadcast stream, FFmpeg too takes a longer leap for a new clock.
LONGEST_GAP = 10
# A transport stream's packet is marked as corrupt up to so many packets before a join.
JOIN_PACKETS = 4


def stated_rate(stream: VideoStream) -> float | None:
    """Return frames a second. FFmpeg makes up 25 for a raw stream that states none."""
    container = stream.container.format
    raw = Flags.no_timestamps in Flags(container.flags) or container.name.endswith("_pipe")
    if (raw and not stream.codec_context.framerate) or container.name == "mpjpeg":
        return None
    return float(stream.guessed_rate or stream.average_rate or 0) or None


def packets(stream: VideoStream) -> Iterator[av.Packet]:
    """Yield a stream's packets. Where its clock restarts, their timestamps go on instead."""
    base, container = float(stream.time_base or 1), stream.container.format
    step = round(1 / (stated_rate(stream) or 25) / base)
    broadcast = Flags.ts_discont in Flags(container.flags)
    longest = max(LONGEST_GAP / base, 2 * step) if broadcast else math.inf
    offset, end, last, counted, unstamped = 0, -math.inf, None, -math.inf, False
    held: list[av.Packet] = []
    for packet in stream.container.demux(stream):  # type: ignore[attr-defined]
        if packet.pts is None:
            unstamped |= packet.size > 0
        elif not packet.is_discard and container.name != "avi":
            leap = 0 if packet.dts is None or last is None else packet.dts - last
            last = last if packet.dts is None else packet.dts
            if leap > longest or (leap < -step and (broadcast or packet.is_keyframe)):
                offset = round(end) - packet.pts
                for each in held:
                    each.is_corrupt = False
            packet.pts += offset
            end = max(end, packet.pts + step)
            counted = packet.pts if packet.is_keyframe else counted
        counted += step
        end = max(end, counted) if unstamped else end
        held.append(packet)
        while held and (not held[0].is_corrupt or len(held) > JOIN_PACKETS):
            yield held.pop(0)
    yield from held


def seconds(stream: VideoStream, stamp: int) -> float:
    return (stamp - (stream.start_time or 0)) * float(stream.time_base or 0)


def pictures(
    stream: VideoStream, source: Iterable[av.Packet], source_fps: float | None
) -> Iterator[Picture]:
    """Decode packets. A frame with no time of its own follows the one before."""
    stated = stated_rate(stream)
    duration = 1 / rate if (rate := stated or source_fps) else 0.0
    pixel_aspect = float(stream.sample_aspect_ratio or 1)
    # AVI has no presentation times, and FFmpeg's guesses at them come out of order.
    in_decoding_time = stream.container.format.name == "avi"
    time, last, count, concealed, lost = -duration, None, 0, False, 0
    for packet in source:
        lost = JOIN_PACKETS if packet.is_corrupt else max(lost - 1, 0)
        try:
            frames = packet.decode()
        except av.InvalidDataError:
            if count:
                place = f"{time:.1f} s" if duration else f"{count:,} frames"
                raise ClipError(f"the video is damaged after {place}") from None
            continue  # a recording may begin between key frames
        for frame in frames:
            assert isinstance(frame, av.VideoFrame)
            stamp = frame.pts
            if in_decoding_time:
                depth = stream.codec_context.reorder_depth
                stamp = None if frame.dts is None else frame.dts - depth
            stamped = stated and stamp is not None and stamp != last
            time = seconds(stream, stamp or 0) if stamped else time + duration
            last, count = stamp, count + 1
            # A smear lasts until the next key frame.
            concealed = frame.is_corrupt or lost > 0 or (concealed and not frame.key_frame)
            yield Picture(frame, time, duration, pixel_aspect, concealed)
