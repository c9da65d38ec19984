"""Give a video's packets and frames times that run on, whatever their timestamps do."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from fractions import Fraction
from typing import Any, cast

import av
from av.video.stream import VideoStream

from motion.core.errors import ClipError
from motion.video.ffmpeg.tracks import MAX_GAP, flush_packet, is_broadcast, is_flush, track_of
from motion.video.picture import TIME_TOLERANCE, Picture

JITTER_FRAMES = 4  # by which the timestamps that FFmpeg guesses can be off
# A transport stream's packet is marked as corrupt up to so many packets before a join.
JOIN_PACKETS = 4
# These have no presentation times, and FFmpeg's guesses at them come out of order.
_UNORDERED_FORMATS = ("avi", "asf")
# Their decoders lose the frame that they hold back, if the next one has another size.
_FORGETFUL_CODECS = ("mpeg1video", "mpeg2video", "mpeg4")


def stated_rate(stream: VideoStream) -> float | None:
    """Return frames a second, or None where FFmpeg only makes up 25, as for a raw stream."""
    return track_of(stream).rate


def to_seconds(stream: VideoStream, timestamp: int) -> float:
    """Return the time that a player shows at one of a stream's timestamps."""
    track = track_of(stream)
    return (timestamp - track.zero) * track.unit


def min_frame_gap(period: float) -> float:
    """Return the seconds by which frames are kept apart, so that a segment can start at either."""
    return min(2 * TIME_TOLERANCE, period / 4)


def seek(stream: VideoStream, seconds: float) -> None:
    """Go to the last key frame that is not after some time, as far as the index tells."""
    track = track_of(stream)
    timestamp = track.zero + int(seconds / (stream.time_base or 1))
    container: Any = stream.container
    container.seek(max(timestamp, stream.start_time or 0), stream=stream)
    track.read_ahead.clear()


def read_packets(
    stream: VideoStream, on_restart: Callable[[float], None] = lambda seconds: None
) -> Iterator[av.Packet]:
    """Yield the packets of a stream, and of the recordings that are joined on to it.

    Their presentation times are all in the stream's own unit, and go on where a clock restarts.
    An empty packet that has a time repeats the frame before. One that has none ends a recording.

    Args:
        stream: As `open_video` gives it.
        on_restart: Is told the time at which each new clock begins.

    Raises:
        ClipError: A recording that is joined on cannot be read.
    """
    recording = stream
    start = stream.start_time or 0  # of that recording, among the stream's timestamps
    with ExitStack() as opened:
        while True:
            clock = _PacketClock(recording)
            for packet, restarts in _retimed_packets(recording, clock):
                if packet.pts is not None and recording is not stream:
                    packet.pts = start + _ticks_since_start(packet.pts, recording, stream)
                if packet.dts is not None and recording is not stream:
                    packet.dts = start + _ticks_since_start(packet.dts, recording, stream)
                if packet.pts is not None and restarts:
                    on_restart(to_seconds(stream, packet.pts))
                yield packet

            following = track_of(recording).open_next()
            if following is None:
                return
            start += max(_ticks_since_start(clock.end, recording, stream), 0)
            seconds = to_seconds(stream, start)
            opened.close()
            try:
                recording = opened.enter_context(following)
                _check_times_fit(recording, stream)
            except (ClipError, av.FFmpegError) as error:
                cause = getattr(error, "strerror", error)
                raise ClipError(
                    f"the recording that is joined on at {seconds:.1f} s cannot be read: {cause}. "
                    "List the recordings one by one"
                ) from error
            on_restart(seconds)


def _retimed_packets(
    stream: VideoStream, clock: "_PacketClock"
) -> Iterator[tuple[av.Packet, bool]]:
    """Yield one recording's packets, each with whether a new clock begins there."""
    held = deque[tuple[av.Packet, bool]]()  # from a corrupt one on, as a restart may explain it
    for packet in track_of(stream).packets():
        restarts = False
        if not packet.is_discard and not is_flush(packet):
            restarts = clock.retime(packet)
        if restarts:
            for earlier, _ in held:
                earlier.is_corrupt = False
            if packet.is_keyframe and stream.codec_context.name in _FORGETFUL_CODECS:
                held.append((flush_packet(stream), False))
        if not held and not packet.is_corrupt:
            yield packet, restarts
            continue
        held.append((packet, restarts))
        while held and (not held[0][0].is_corrupt or len(held) > JOIN_PACKETS):
            yield held.popleft()
    yield from held


def _ticks_since_start(timestamp: int, recording: VideoStream, first: VideoStream) -> int:
    """Return how far into a recording one of its timestamps is, in the first recording's unit."""
    scale = Fraction(recording.time_base or 1) / (first.time_base or 1)
    return round((timestamp - (recording.start_time or 0)) * scale)


def _check_times_fit(recording: VideoStream, first: VideoStream) -> None:
    """Raise `ClipError` if the first recording counts time in frames, and a later one's differ."""
    if recording.time_base != first.time_base and (first.time_base or 0) > 2 * TIME_TOLERANCE:
        raise ClipError("it has another frame rate")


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
    picture = None
    recording = None
    concealed = False
    n_suspect = 0  # packets that follow a corrupt one closely
    for packet in packets:
        if packet.stream is not recording:
            recording = cast(VideoStream, packet.stream)
            clock.go_on_with(recording)
            crop = track_of(recording).crop
            pixel_aspect = float(recording.sample_aspect_ratio or 1)
        if not packet.size and not is_flush(packet):
            if picture:
                yield picture._replace(time=clock.advance_to(packet))
            continue

        n_suspect = JOIN_PACKETS if packet.is_corrupt else max(n_suspect - 1, 0)
        try:
            frames = packet.decode()
        except av.InvalidDataError:
            concealed = clock.n_frames > 0
            if clock.n_frames and not live:
                place = f"{clock.time:.1f} s" if clock.period else f"{clock.n_frames:,} frames"
                raise ClipError(f"the video is damaged after {place}") from None
            continue  # a recording may begin between key frames
        if is_flush(packet):
            recording.codec_context.flush_buffers()  # so that it takes packets again
        for frame in frames:
            assert isinstance(frame, av.VideoFrame)
            if crop.left + crop.right >= frame.width or crop.top + crop.bottom >= frame.height:
                raise ClipError("its container crops away all of the picture")
            if frame.key_frame and is_broadcast(recording):  # only the codec tells of a change
                pixel_aspect = float(recording.codec_context.sample_aspect_ratio or pixel_aspect)
            # A smear lasts until the next key frame.
            concealed = frame.is_corrupt or n_suspect > 0 or (concealed and not frame.key_frame)
            time = clock.advance_to(frame)
            picture = Picture(frame, time, clock.period, pixel_aspect, concealed, crop=crop)
            yield picture


class _PacketClock:
    """Follows a stream's decoding times, in its own units.

    Attributes:
        end: That of all frames so far.
    """

    def __init__(self, stream: VideoStream) -> None:
        unit = float(stream.time_base or 1)
        self._period = round(1 / (stated_rate(stream) or 25) / unit)
        self._uses_dts = stream.container.format.name in _UNORDERED_FORMATS
        self._is_broadcast = is_broadcast(stream)
        self._max_gap = max(MAX_GAP / unit, 2 * self._period) if self._is_broadcast else math.inf
        self._offset = None if stream.start_time is None else 0  # added to presentation times
        self._last_dts: int | None = None
        self._delay: int | None = None  # from decoding to presentation
        self.end = 0

    def retime(self, packet: av.Packet) -> bool:
        """Rewrite the packet's presentation time. Return whether a new clock begins with it."""
        pts = packet.pts
        dts = packet.dts
        if self._uses_dts:
            self.end = (self.end if dts is None else dts) + self._period
            return False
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
                self._offset = self.end - pts
            if restarts or self._delay is None:
                self._delay = 0 if dts is None else pts - dts
            packet.pts = pts + self._offset
            self.end = max(self.end, packet.pts + self._period)

        if dts is None and self._last_dts is not None:
            dts = self._last_dts + self._period
        if dts is not None:
            self._last_dts = dts
            presented = dts + (self._delay or 0) + (self._offset or 0)
            self.end = max(self.end, presented + self._period)
        return restarts


class _FrameClock:
    """Gives decoded frames their times. A frame with no time of its own follows the one before.

    Attributes:
        period: The seconds from frame to frame, or 0 if there is no rate.
        time: That of the latest frame.
    """

    def __init__(self, stream: VideoStream, source_fps: float | None) -> None:
        self._stream = stream
        self._recording = stream
        self._stated_rate = stated_rate(stream)
        self._is_broadcast = is_broadcast(stream)
        self._uses_dts = stream.container.format.name in _UNORDERED_FORMATS
        self._first_dts = 0
        self._last_gap = 0.0
        self._last_timestamp: int | None = None
        rate = self._stated_rate or source_fps
        self.period = 1 / rate if rate else 0.0
        self.time = -self.period
        self.n_frames = 0

    def go_on_with(self, recording: VideoStream) -> None:
        """Go on with the frames of a recording, which may be one that was joined on."""
        self._recording = recording
        rate = stated_rate(recording)
        if rate:
            self._stated_rate = rate
            self.period = 1 / rate

    def advance_to(self, frame: av.VideoFrame | av.Packet) -> float:
        """Return the time of the next frame, or of the empty packet that stands for it."""
        timestamp = self._timestamp_by_dts(frame.dts) if self._uses_dts else frame.pts
        time = self.time + self.period
        if self._stated_rate and timestamp is not None and timestamp != self._last_timestamp:
            stamped_time = to_seconds(self._stream, timestamp)
            if stamped_time > self.time or not self.n_frames or not self._is_broadcast:
                time = stamped_time
            # Where all frames come so close together, it is the stated rate that is wrong.
            is_in_step = self._last_gap > self.period / 2
            if is_in_step and abs(time - self.time) < min_frame_gap(self.period):
                time = self.time + min_frame_gap(self.period)
        self._last_gap = time - self.time if self.n_frames else 0.0
        self._last_timestamp = timestamp
        self.n_frames += 1
        self.time = time
        return time

    def _timestamp_by_dts(self, dts: int | None) -> int | None:
        """A frame has the decoding time of the packet that pushed it out of the decoder."""
        if dts is None:
            return None
        stream = self._stream
        ticks_per_frame = max(round(self.period / (track_of(stream).unit or 1)), 1)
        timestamp = dts - self._recording.codec_context.reorder_depth * ticks_per_frame
        # Where FFmpeg finds no start, it states none, or that of the sound.
        if not self.n_frames and (stream.start_time is None or to_seconds(stream, timestamp) < 0):
            self._first_dts = timestamp - track_of(stream).zero
        return timestamp - self._first_dts
