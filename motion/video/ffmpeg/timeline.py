"""Give a video's packets and frames times that run on, whatever their timestamps do."""

import math
from collections import deque
from collections.abc import Iterable, Iterator

import av
from av.format import Flags
from av.video.stream import VideoStream

from motion.core.errors import ClipError
from motion.video.picture import Picture

MAX_GAP = 10  # seconds. In a broadcast stream, FFmpeg too takes a longer leap for a new clock
JITTER_FRAMES = 4  # by which the timestamps that FFmpeg guesses can be off
# A transport stream's packet is marked as corrupt up to so many packets before a join.
JOIN_PACKETS = 4
# These have no presentation times, and FFmpeg's guesses at them come out of order.
_UNORDERED_FORMATS = ("avi", "asf")


def stated_rate(stream: VideoStream) -> float | None:
    """Return frames a second, or None where FFmpeg only makes up 25, as for a raw stream."""
    container = stream.container.format
    is_raw = Flags.no_timestamps in Flags(container.flags) or container.name.endswith("_pipe")
    if (is_raw and not stream.codec_context.framerate) or container.name == "mpjpeg":
        return None
    average = stream.average_rate
    if average and _is_broadcast(stream) and average == stream.codec_context.framerate:
        return float(average)  # a leap of the clock fools the guess
    rate = stream.guessed_rate or average
    return float(rate) if rate else None


def to_seconds(stream: VideoStream, timestamp: int) -> float:
    """Return the time of one of a stream's timestamps, from the stream's start."""
    return (timestamp - (stream.start_time or 0)) * float(stream.time_base or 0)


def read_packets(stream: VideoStream) -> Iterator[av.Packet]:
    """Yield a stream's packets. Where its clock restarts, their presentation times go on."""
    packets = stream.container.demux(stream)  # type: ignore[attr-defined]
    if stream.container.format.name in _UNORDERED_FORMATS:
        yield from packets
        return
    clock = _PacketClock(stream)
    held = deque[av.Packet]()  # from a corrupt one on, until it is known whether a join follows
    for packet in packets:
        has_restarted = False
        if not packet.is_discard:
            has_restarted = clock.retime(packet)
        if has_restarted:
            for earlier in held:
                earlier.is_corrupt = False
        held.append(packet)
        while held and (not held[0].is_corrupt or len(held) > JOIN_PACKETS):
            yield held.popleft()
    yield from held


def decode_packets(
    stream: VideoStream, packets: Iterable[av.Packet], source_fps: float | None, live: bool = False
) -> Iterator[Picture]:
    """Yield the frames of some packets, with their times.

    Args:
        stream: The packets' stream.
        packets: As `read_packets` gives them, from any point.
        source_fps: The rate, if the stream states none.
        live: Such a stream cannot be copied again, so it goes on after damage.

    Raises:
        ClipError: The video is damaged.
    """
    clock = _FrameClock(stream, source_fps)
    pixel_aspect = float(stream.sample_aspect_ratio or 1)
    concealed = False
    n_suspect = 0  # packets that follow a corrupt one closely
    for packet in packets:
        n_suspect = JOIN_PACKETS if packet.is_corrupt else max(n_suspect - 1, 0)
        try:
            frames = packet.decode()
        except av.InvalidDataError:
            concealed = clock.n_frames > 0
            if clock.n_frames and not live:
                place = f"{clock.time:.1f} s" if clock.period else f"{clock.n_frames:,} frames"
                raise ClipError(f"the video is damaged after {place}") from None
            continue  # a recording may begin between key frames
        for frame in frames:
            assert isinstance(frame, av.VideoFrame)
            # A smear lasts until the next key frame.
            concealed = frame.is_corrupt or n_suspect > 0 or (concealed and not frame.key_frame)
            yield Picture(frame, clock.advance_to(frame), clock.period, pixel_aspect, concealed)


class _PacketClock:
    """Follows a stream's decoding times, in its own units."""

    def __init__(self, stream: VideoStream) -> None:
        unit = float(stream.time_base or 1)
        self._period = round(1 / (stated_rate(stream) or 25) / unit)
        self._is_broadcast = _is_broadcast(stream)
        self._max_gap = max(MAX_GAP / unit, 2 * self._period) if self._is_broadcast else math.inf
        self._offset = None if stream.start_time is None else 0  # added to presentation times
        self._last_dts: int | None = None
        self._delay: int | None = None  # from decoding to presentation
        self._end = 0  # of all frames so far

    def retime(self, packet: av.Packet) -> bool:
        """Rewrite the packet's presentation time. Return whether a new clock begins with it."""
        pts = packet.pts
        dts = packet.dts
        if pts is not None and dts is not None and pts - dts > self._max_gap:
            packet.pts = pts = None  # FFmpeg has guessed it from the next clock

        restarts = False
        if pts is not None and dts is not None and self._last_dts is not None:
            leap = dts - self._last_dts
            goes_back = leap < -JITTER_FRAMES * self._period
            may_restart = self._is_broadcast or packet.is_keyframe
            restarts = (goes_back and may_restart) or leap > self._max_gap

        if pts is not None:
            if restarts or self._offset is None:
                self._offset = self._end - pts
            if restarts or self._delay is None:
                self._delay = 0 if dts is None else pts - dts
            packet.pts = pts + self._offset
            self._end = max(self._end, packet.pts + self._period)

        if dts is None and self._last_dts is not None:
            dts = self._last_dts + self._period
        if dts is not None:
            self._last_dts = dts
            presented = dts + (self._delay or 0) + (self._offset or 0)
            self._end = max(self._end, presented + self._period)
        return restarts


class _FrameClock:
    """Gives decoded frames their times. A frame with no time of its own follows the one before.

    Attributes:
        period: The seconds from frame to frame, or 0 if there is no rate.
        time: That of the latest frame.
    """

    def __init__(self, stream: VideoStream, source_fps: float | None) -> None:
        self._stream = stream
        self._stated_rate = stated_rate(stream)
        self._is_broadcast = _is_broadcast(stream)
        self._uses_dts = stream.container.format.name in _UNORDERED_FORMATS
        self._unit = float(stream.time_base or 0)
        self._first_dts = 0
        self._last_timestamp: int | None = None
        rate = self._stated_rate or source_fps
        self.period = 1 / rate if rate else 0.0
        self.time = -self.period
        self.n_frames = 0

    def advance_to(self, frame: av.VideoFrame) -> float:
        """Return the time of the next frame."""
        timestamp = self._timestamp_by_dts(frame) if self._uses_dts else frame.pts
        time = self.time + self.period
        if self._stated_rate and timestamp is not None and timestamp != self._last_timestamp:
            stamped_time = (timestamp - (self._stream.start_time or 0)) * self._unit
            if stamped_time > self.time or not self.n_frames or not self._is_broadcast:
                time = stamped_time
        self._last_timestamp = timestamp
        self.n_frames += 1
        self.time = time
        return time

    def _timestamp_by_dts(self, frame: av.VideoFrame) -> int | None:
        reorder_depth = self._stream.codec_context.reorder_depth
        if not self.n_frames and self._stream.start_time is None:
            self._first_dts = (frame.dts or 0) - reorder_depth
        return None if frame.dts is None else frame.dts - reorder_depth - self._first_dts


def _is_broadcast(stream: VideoStream) -> bool:
    """Tell whether the format lets recordings be joined end to end, as MPEG-TS does."""
    return Flags.ts_discont in Flags(stream.container.format.flags)
