"""Read a clip from a video file, and find a video's length and rate."""

import os
from collections.abc import Iterator
from itertools import chain, islice
from typing import cast

import av
from av.video.stream import VideoStream

from motion.core.clips import Clip
from motion.core.errors import ClipError
from motion.core.faults import raise_if_machine_fault
from motion.core.flaws import Flaw
from motion.video import picture as limits
from motion.video.ffmpeg.streams import choice_flaws, open_video
from motion.video.ffmpeg.timeline import decode_packets, read_packets, seek, stated_rate, to_seconds
from motion.video.ffmpeg.tracks import is_flush
from motion.video.framing import Framing
from motion.video.picture import Picture

_INDEXED_FORMATS = ("mov", "matroska", "avi")  # whose index a seek can trust
_JOINABLE_FORMATS = ("asf", "flv", "mpegts")
_MIN_READ_SHARE = 0.7  # of a joinable file's bytes, which its packets must reach
_SAMPLED_PACKETS = 2000


class VideoReader:
    """Decodes one clip's video. `flaws` has what it has found wrong so far."""

    def __init__(self, clip: Clip, framing: Framing) -> None:
        self._clip = clip
        self._framing = framing
        self._start = clip.start or 0
        self.flaws: set[Flaw] = set()

    def pictures(self, any_length: bool) -> Iterator[Picture]:
        """Yield the video's frames, from some point that is not after the clip's start.

        That point is found by the file's index, or else by its packets, or else it is the start.

        Args:
            any_length: If not, a clip whose header shows it to be too long is refused at once.
        """
        path = self._clip.path
        with open_video(path, self._framing) as stream:
            self.flaws |= choice_flaws(stream, self._framing)
            if not any_length and self._announced_frames(stream) > limits.MAX_FRAMES:
                self._refuse_if_really_too_long()
            if not self._start:
                yield from self._decode(stream, self._packets_to_the_end(stream))
                return
            pictures = self._decode_from_key_frame(stream, self._seek_by_index(stream))
            if pictures:
                yield from pictures
                return
        with open_video(path, self._framing) as stream:
            pictures = self._decode_from_key_frame(stream, self._seek_by_packets(stream))
            if pictures:
                yield from pictures
                return
        with open_video(path, self._framing) as stream:
            yield from self._decode(stream, read_packets(stream))

    def _decode(self, stream: VideoStream, packets: Iterator[av.Packet]) -> Iterator[Picture]:
        return decode_packets(stream, packets, self._framing.source_fps)

    def _packets_to_the_end(self, stream: VideoStream) -> Iterator[av.Packet]:
        """FFmpeg stops without a word at a join that it cannot follow, so that is noted."""
        bytes_read = 0
        for packet in read_packets(stream):
            bytes_read = max(bytes_read, packet.pos or 0) + packet.size
            yield packet
        # Where a join was followed, positions count from there.
        is_joinable = stream.container.format.name in _JOINABLE_FORMATS and packet.stream is stream
        if is_joinable and bytes_read < _MIN_READ_SHARE * os.path.getsize(self._clip.path):
            self.flaws.add(Flaw.UNREAD_END)

    def _decode_from_key_frame(
        self, stream: VideoStream, packets: Iterator[av.Packet]
    ) -> Iterator[Picture] | None:
        """Decode packets, if they begin with a key frame that is not after the clip's start."""
        pictures = self._decode(stream, packets)
        first = next(pictures, None)
        # A stream that refreshes bit by bit shows nothing for a while after its key frame.
        if first and first.frame.key_frame and first.time <= self._start:  # type: ignore[union-attr]
            return chain([first], pictures)
        return None

    def _seek_by_index(self, stream: VideoStream) -> Iterator[av.Packet]:
        """Yield the packets from before the clip's start, or none if the index cannot tell."""
        if not stream.container.format.name.startswith(_INDEXED_FORMATS):
            return
        if self._start >= announced_seconds(stream):
            return
        if stream.start_time is not None and stream.time_base:
            seek(stream, self._start)
            yield from read_packets(stream)

    def _seek_by_packets(self, stream: VideoStream) -> Iterator[av.Packet]:
        """Find the last key frame before the start by reading packets, which is cheap."""
        # A program stream stamps only some frames, so times are sure only after a few of those.
        margin_seconds = 2 if stream.container.format.name == "mpeg" else 0
        first_packet = 0
        with open_video(self._clip.path, self._framing) as scout:
            has_times = stated_rate(scout) and scout.start_time is not None
            for number, packet in enumerate(read_packets(scout) if has_times else ()):
                if packet.is_keyframe and packet.pts is not None:
                    if to_seconds(scout, packet.pts) > self._start - margin_seconds:
                        break
                    first_packet = number
        return islice(read_packets(stream), first_packet, None)

    def _announced_frames(self, stream: VideoStream) -> float:
        """Return how many frames the header gives the clip."""
        video_seconds = announced_seconds(stream)
        rate = stated_rate(stream) or 0
        clip_seconds = min(self._clip.end or video_seconds, video_seconds) - self._start
        if self._framing.fps and rate:
            return clip_seconds * self._framing.fps
        video_frames = stream.frames or video_seconds * rate
        if video_seconds:
            return video_frames * clip_seconds / video_seconds
        is_whole = self._clip.start is None and self._clip.end is None
        return video_frames if is_whole else 0

    def _refuse_if_really_too_long(self) -> None:
        """Headers can be wrong. Believe one only if the first packets and the file's size agree."""
        with open_video(self._clip.path, self._framing) as stream:
            sizes = []
            timestamps = []
            filled_packets = (packet for packet in read_packets(stream) if packet.size)
            for packet in islice(filled_packets, _SAMPLED_PACKETS):
                sizes.append(packet.size)
                if packet.pts is not None:
                    timestamps.append(packet.pts)

            n_frames = len(sizes)
            if n_frames == _SAMPLED_PACKETS:
                n_frames *= os.path.getsize(self._clip.path) // sum(sizes)
            if self._framing.fps and timestamps:
                seconds = n_frames / len(sizes) * to_seconds(stream, max(timestamps))
                n_frames = round(seconds * self._framing.fps)
            if n_frames > limits.MAX_FRAMES / 2:
                limits.check_frame_limit(self._announced_frames(stream))


def video_span(path: str, framing: Framing) -> tuple[float, float | None]:
    """Return `video_start` and `video_duration`, for which the file is opened only once."""
    with open_video(path, framing) as stream:
        return to_seconds(stream, stream.start_time or 0), _last_second(stream, framing)


def video_duration(path: str, framing: Framing) -> float | None:
    """Return the second at which a video's picture ends, by its packets. With no rate, None."""
    return video_span(path, framing)[1]


def _last_second(stream: VideoStream, framing: Framing) -> float | None:
    stated = stated_rate(stream)
    rate = stated or framing.source_fps
    if not rate:
        return None
    end = 0.0
    for packet in read_packets(stream):
        if not is_flush(packet):
            start = to_seconds(stream, packet.pts) if stated and packet.pts is not None else end
            own_rate = stated_rate(cast(VideoStream, packet.stream))  # a join may change it
            end = max(end, start + 1 / (own_rate or rate))
    return end


def video_start(path: str, framing: Framing) -> float:
    """Return the second at which a video's picture begins. It is 0 unless the sound comes first."""
    with open_video(path, framing) as stream:
        return to_seconds(stream, stream.start_time or 0)


def video_rate(path: str) -> float:
    """Return the frames a second that a video's header states. Raise `ClipError` if it has none."""
    if not os.path.exists(path):
        raise ClipError("it was not found")
    try:
        with open_video(path) as stream:
            rate = stated_rate(stream)
        if rate:
            return rate
    except (av.FFmpegError, OSError, ClipError) as error:
        raise_if_machine_fault(error, path)
    raise ClipError("it states none, as arrays and images never do")


def announced_seconds(stream: VideoStream) -> float:
    """Return the length that a video's header states, or 0 if it states none."""
    return (stream.container.duration or 0) / av.time_base  # type: ignore[attr-defined]
