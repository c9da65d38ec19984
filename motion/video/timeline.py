"""Give a video's packets and frames times that run on, whatever their timestamps do."""

import math
from collections import deque
from collections.abc import Iterable, Iterator

import av
from av.format import Flags
from av.video.stream import VideoStream

from motion.core.errors import ClipError
from motion.video.picture import Picture

# Seconds. In a broadcast stream, FFmpeg too takes a longer leap for a new clock.
LONGEST_GAP = 10
JITTER = 4  # frames by which the timestamps that FFmpeg guesses can be off
# A transport stream's packet is marked as corrupt up to so many packets before a join.
JOIN_PACKETS = 4
# These have no presentation times, and FFmpeg's guesses at them come out of order.
_UNORDERED = ("avi", "asf")


def stated_rate(stream: VideoStream) -> float | None:
    """Return frames a second. FFmpeg makes up 25 for a raw stream that states none."""
    container = stream.container.format
    raw = Flags.no_timestamps in Flags(container.flags) or container.name.endswith("_pipe")
    if (raw and not stream.codec_context.framerate) or container.name == "mpjpeg":
        return None
    guessed, average = stream.guessed_rate, stream.average_rate
    # A leap of the clock fools the guess.
    agreed = _is_broadcast(stream) and average == stream.codec_context.framerate
    return float((agreed and average) or guessed or average or 0) or None


def packets(stream: VideoStream) -> Iterator[av.Packet]:
    """Yield a stream's packets. Where its clock restarts, their presentation times go on."""
    source = stream.container.demux(stream)  # type: ignore[attr-defined]
    if stream.container.format.name in _UNORDERED:
        yield from source
        return
    clock, held = _Clock(stream), deque[av.Packet]()
    for packet in source:
        if not packet.is_discard and clock.restarts_at(packet):
            for each in held:
                each.is_corrupt = False
        held.append(packet)
        while held and (not held[0].is_corrupt or len(held) > JOIN_PACKETS):
            yield held.popleft()
    yield from held


class _Clock:
    """Follows a stream's decoding times, in its own units."""

    def __init__(self, stream: VideoStream) -> None:
        base = float(stream.time_base or 1)
        self._step = round(1 / (stated_rate(stream) or 25) / base)
        self._broadcast = _is_broadcast(stream)
        self._longest = max(LONGEST_GAP / base, 2 * self._step) if self._broadcast else math.inf
        self._offset = None if stream.start_time is None else 0
        self._now: int | None = None
        self._delay: int | None = None  # from decoding to showing
        self._end = 0  # of all frames so far

    def restarts_at(self, packet: av.Packet) -> bool:
        """Correct the packet's presentation time, and tell whether a new clock begins with it."""
        shown, decoded, step = packet.pts, packet.dts, self._step
        if shown is not None and decoded is not None and shown - decoded > self._longest:
            packet.pts = shown = None  # FFmpeg has guessed it from the next clock
        restarts = False
        if shown is not None and decoded is not None and self._now is not None:
            back = decoded - self._now < -JITTER * step and (self._broadcast or packet.is_keyframe)
            restarts = back or decoded - self._now > self._longest
        if shown is not None:
            if restarts or self._offset is None:
                self._offset = self._end - shown
            if restarts or self._delay is None:
                self._delay = 0 if decoded is None else shown - decoded
            packet.pts = shown + self._offset
            self._end = max(self._end, packet.pts + step)
        if decoded is not None or self._now is not None:
            self._now = (self._now or 0) + step if decoded is None else decoded
            self._end = max(self._end, self._now + (self._delay or 0) + (self._offset or 0) + step)
        return restarts


def _is_broadcast(stream: VideoStream) -> bool:
    """Tell whether the format lets recordings be joined end to end, as MPEG-TS does."""
    return Flags.ts_discont in Flags(stream.container.format.flags)


def seconds(stream: VideoStream, stamp: int) -> float:
    return (stamp - (stream.start_time or 0)) * float(stream.time_base or 0)


def pictures(
    stream: VideoStream, source: Iterable[av.Packet], source_fps: float | None, live: bool = False
) -> Iterator[Picture]:
    """Decode packets. A frame with no time of its own follows the one before.

    A `live` stream cannot be copied again, so it goes on after damage.
    """
    stated, broadcast = stated_rate(stream), _is_broadcast(stream)
    duration = 1 / rate if (rate := stated or source_fps) else 0.0
    pixel_aspect = float(stream.sample_aspect_ratio or 1)
    tick = float(stream.time_base or 0)
    in_decoding_time = stream.container.format.name in _UNORDERED
    time, last, origin, count, concealed, lost = -duration, None, 0, 0, False, 0
    for packet in source:
        lost = JOIN_PACKETS if packet.is_corrupt else max(lost - 1, 0)
        try:
            frames = packet.decode()
        except av.InvalidDataError:
            concealed = count > 0
            if count and not live:
                place = f"{time:.1f} s" if duration else f"{count:,} frames"
                raise ClipError(f"the video is damaged after {place}") from None
            continue  # a recording may begin between key frames
        for frame in frames:
            assert isinstance(frame, av.VideoFrame)
            stamp = frame.pts
            if in_decoding_time:
                depth = stream.codec_context.reorder_depth
                if not count and stream.start_time is None:
                    origin = (frame.dts or 0) - depth
                stamp = None if frame.dts is None else frame.dts - depth - origin
            stamped = stated and stamp is not None and stamp != last
            stated_time = ((stamp or 0) - (stream.start_time or 0)) * tick
            stamped = stamped and (stated_time > time or not count or not broadcast)
            time = stated_time if stamped else time + duration
            last, count = stamp, count + 1
            # A smear lasts until the next key frame.
            concealed = frame.is_corrupt or lost > 0 or (concealed and not frame.key_frame)
            yield Picture(frame, time, duration, pixel_aspect, concealed)
