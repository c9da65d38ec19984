"""What a player knows of a video stream beyond its frames: its rate, its time zero, its crop."""

import statistics
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any

import av
from av.format import Flags
from av.stream import Disposition
from av.video.stream import VideoStream

from motion.video.ffmpeg.crops import stated_crop
from motion.video.picture import TIME_TOLERANCE, Crop

MAX_GAP = 10  # seconds. In a broadcast stream, FFmpeg too takes a longer leap for a new clock
# From so many frames FFmpeg tells a live stream's rate. It would wait for 20 or 40, and from 4 it
# guesses wrong where timestamps jitter.
LIVE_PROBED_FRAMES = 8
STILLS = Disposition.attached_pic | Disposition.timed_thumbnails | Disposition.still_image
_MEASURED_FRAMES = 100  # whose timestamps tell a file's rate, where FFmpeg finds none
_MPEG_TICKS = 90_000  # in a second
_MILLISECONDS = 1000
_PRIMING_SAMPLES = 2112  # the most silence that a common encoder puts before the sound: Apple's AAC

# Opens the recording that is joined on to one that has been read to its end, if there is any.
OpenNext = Callable[[], AbstractContextManager[VideoStream] | None]


@dataclass
class Track:
    """A video stream that is open for reading.

    Attributes:
        rate: Frames a second, or None where FFmpeg only makes up 25, as for a raw stream.
        unit: The seconds from one timestamp to the next, or 0 if it does not say.
        zero: The timestamp at which a player shows the time 0.
        crop: What a player leaves out of its frames.
        read_ahead: Packets that have been taken from `unread`, and are still to be used.
        unread: The rest of its packets.
        open_next: Opens the recording that follows it in its file.
    """

    rate: float | None
    unit: float
    zero: int
    crop: Crop
    read_ahead: deque[av.Packet]
    unread: Iterator[av.Packet]
    open_next: OpenNext

    @property
    def is_empty(self) -> bool:
        """Whether it was found to have no frames, when its rate was sought."""
        return len(self.read_ahead) == 1 and is_flush(self.read_ahead[0])

    def packets(self) -> Iterator[av.Packet]:
        """Yield its packets, with the timestamps that they came with."""
        while self.read_ahead:
            yield self.read_ahead.popleft()
        yield from self.unread


_TRACKS: dict[VideoStream, Track] = {}  # PyAV's streams take no further attributes


def track_of(stream: VideoStream) -> Track:
    """Return the track of a stream that is `tracked`."""
    return _TRACKS[stream]


@contextmanager
def tracked(
    stream: VideoStream,
    packets: Iterator[av.Packet],
    *,
    live: bool,
    open_next: OpenNext = lambda: None,
) -> Iterator[VideoStream]:
    """Yield a stream that has just been opened, and keep its `Track` meanwhile.

    Args:
        stream: The one that was chosen in its container.
        packets: Those of the stream, as `demux` gives them.
        live: Whether its packets are waited for, so that few are to be read ahead.
        open_next: As in `Track`.
    """
    read_ahead = deque[av.Packet]()
    rate = _guessed_rate(stream)
    if _has_timestamps(stream) and _is_no_guess(stream, rate):
        read_ahead.extend(islice(packets, LIVE_PROBED_FRAMES if live else _MEASURED_FRAMES))
        rate = _measured_rate(stream, read_ahead) or rate
    unit = float(stream.time_base or 0)
    zero = _time_zero(stream, rate)
    _TRACKS[stream] = Track(rate, unit, zero, stated_crop(stream), read_ahead, packets, open_next)
    try:
        yield stream
    finally:
        del _TRACKS[stream]


def demux(stream: VideoStream) -> Iterator[av.Packet]:
    """Yield a stream's packets, and then a `flush_packet`.

    A decoder takes any empty packet for the end, or refuses it, so all others are left out. Only
    Theora's are kept, with their times, since each is a frame that repeats the one before.
    """
    container: Any = stream.container
    keeps_empty = stream.codec_context.name == "theora"
    with suppress(IndexError):  # PyAV's last step, if a stream has turned up after the header
        for packet in container.demux(stream):
            if packet.size or (keeps_empty and packet.pts is not None):
                yield packet
    yield flush_packet(stream)


def flush_packet(stream: VideoStream) -> av.Packet:
    """Return the packet that makes a stream's decoder give up the frames that it holds."""
    packet = av.Packet()
    packet.stream = stream
    return packet


def is_flush(packet: av.Packet) -> bool:
    """Tell whether a packet is a `flush_packet`. Any other stands for a frame."""
    return not packet.size and packet.pts is None


def is_broadcast(stream: VideoStream) -> bool:
    """Tell whether the format lets a clock start anywhere, and start again, as MPEG-TS does."""
    return Flags.ts_discont in Flags(stream.container.format.flags)


def _has_timestamps(stream: VideoStream) -> bool:
    container = stream.container.format
    is_raw = Flags.no_timestamps in Flags(container.flags) or container.name.endswith("_pipe")
    return not is_raw and container.name != "mpjpeg"


def _guessed_rate(stream: VideoStream) -> float | None:
    if stream.container.format.name == "mpjpeg":
        return None
    if not _has_timestamps(stream) and not stream.codec_context.framerate:
        return None
    average = stream.average_rate
    if average and is_broadcast(stream) and average == stream.codec_context.framerate:
        return float(average)  # a leap of the clock fools the guess
    rate = stream.guessed_rate or average
    return float(rate) if rate else None


def _is_no_guess(stream: VideoStream, rate: float | None) -> bool:
    """Tell whether FFmpeg has found no rate, and gives none or that of the timestamps' unit."""
    was_probed = stream.codec_context.pix_fmt is not None  # not if it begins long after the sound
    return rate in (None, _MPEG_TICKS) or (rate == _MILLISECONDS and not was_probed)


def _measured_rate(stream: VideoStream, packets: deque[av.Packet]) -> float | None:
    """Return the mean rate of some packets in a row, without their gaps and their clock's jumps."""
    timestamps = sorted({packet.dts for packet in packets if packet.dts is not None})
    steps = [after - before for before, after in pairwise(timestamps)]
    if not steps or not stream.time_base:
        return None
    longest = 1.9 * statistics.median_low(steps)
    mean_step = statistics.fmean(step for step in steps if step < longest)
    return round(1 / (mean_step * stream.time_base), 2)


def _time_zero(stream: VideoStream, rate: float | None) -> int:
    """Return the timestamp at which the first of the container's sounds and pictures begins.

    Encoders put silence before a sound, and delay a picture that has B-frames. A lead that is no
    longer than that does not count, so a recording has the same times in every container.
    """
    if stream.start_time is None or not stream.time_base:
        return 0
    start = float(stream.start_time * stream.time_base)
    picture_delay = stream.codec_context.reorder_depth / rate if rate else 0
    has_programs = stream.container.format.name == "mpegts"  # each with a clock of its own
    lead = 0.0
    streams = stream.container.streams
    for other in (*streams.audio, *streams.video):
        if other.start_time is None or not other.time_base or other.disposition & STILLS:
            continue
        other_lead = start - float(other.start_time * other.time_base)
        if has_programs and other_lead > MAX_GAP:
            continue
        if other_lead > max(_priming_seconds(other), picture_delay) + TIME_TOLERANCE:
            lead = max(lead, other_lead)
    return stream.start_time - round(lead / stream.time_base)


def _priming_seconds(stream: av.stream.Stream) -> float:
    """Return by how much a sound may seem to be early, where the container does not hide that."""
    context = stream.codec_context
    if isinstance(context, av.AudioCodecContext) and context.codec.lossy and context.sample_rate:
        return _PRIMING_SAMPLES / context.sample_rate
    return 0.0
