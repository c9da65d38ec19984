"""Read what FFmpeg plays."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

import av
from av.stream import Discard, Disposition
from av.video.stream import VideoStream

from motion.core.clips import Clip
from motion.core.errors import ClipError
from motion.core.faults import raise_if_machine_fault
from motion.core.flaws import Flaw
from motion.video import picture as limits
from motion.video.containers import missing_bytes
from motion.video.framing import Framing
from motion.video.picture import Picture, check_limits
from motion.video.timeline import packets, pictures, seconds, stated_rate

# The containers whose index a seek can trust.
_INDEXED = ("mov", "matroska", "avi")
_STILLS = Disposition.attached_pic | Disposition.timed_thumbnails | Disposition.still_image
_SAMPLED_PACKETS = 2000
_ANY = Framing()


@contextmanager
def open_video(
    path: str | Path, framing: Framing = _ANY, flaws: set[Flaw] | None = None
) -> Iterator[VideoStream]:
    """Open the video stream that `framing.key` names, or else the file's largest."""
    with open(path, "rb") as file:
        if not file.peek(1):
            raise ClipError("the file is empty")
        if lost := missing_bytes(file):
            raise ClipError(f"the file is cut off: {lost:,} bytes are missing")
        with open_container(file) as container:
            yield video_stream(container, framing, flaws)


def open_container(file: Any) -> av.container.InputContainer:
    """FFmpeg gets our open file and no protocol, so a playlist can lead it nowhere."""
    options = {"protocol_whitelist": "none", "max_pixels": str(2 * limits.MOST_PIXELS)}
    options["merge_pmt_versions"] = "1"  # a joined recording may number its streams anew
    return av.open(file, "r", options=options, metadata_errors="ignore")


def video_stream(
    container: av.container.InputContainer, framing: Framing, flaws: set[Flaw] | None
) -> VideoStream:
    if not container.streams.video or container.format.name == "tty":
        raise ClipError("the file has no video stream")
    stream, *others = _candidates(container, framing)
    if others and flaws is not None:
        flaws.add(Flaw.OTHER_STREAMS)
    check_limits(stream.width * stream.height, 0)
    stream.codec_context.thread_count = 1  # workers share out clips, not frames
    for other in container.streams:
        if other is not stream:
            other.discard = Discard.all
    return stream


def _candidates(container: av.container.InputContainer, framing: Framing) -> list[VideoStream]:
    """Return the streams that could be the clip, FFmpeg's own choice first."""
    streams, best = list(container.streams.video), container.streams.best("video")
    if framing.key and len(streams) > 1:
        titles = [stream.metadata.get("title", "") for stream in streams]
        streams = [
            stream
            for number, (stream, title) in enumerate(zip(streams, titles, strict=True))
            if framing.key.casefold() in (str(number), title.casefold())
        ]
        if not streams:
            named = ", ".join(f"{n} {title}".strip() for n, title in enumerate(titles))
            raise ClipError(f"`key` names none of its video streams: {named}")
    if not (streams := [stream for stream in streams if stream.codec_context is not None]):
        raise ClipError("FFmpeg has no decoder for this video")

    def rank(stream: VideoStream) -> tuple[bool, bool, bool, int]:
        sensed = framing.sensor != "camera"
        return (
            not stream.disposition & _STILLS,
            sensed and stream.metadata.get("title", "").casefold() == framing.sensor,
            sensed and (stream.codec_context.pix_fmt or "").startswith("gray"),
            stream.width * stream.height,
        )

    highest = max(map(rank, streams))
    return sorted((s for s in streams if rank(s) == highest), key=lambda s: s is not best)


def video_pictures(
    clip: Clip, framing: Framing, flaws: set[Flaw], any_length: bool
) -> Iterator[Picture]:
    """Yield a video's frames, from some point that is not after the clip's start."""
    with open_video(clip.path, framing, flaws) as stream:
        if not any_length and _announced_frames(stream, clip, framing) > limits.MOST_FRAMES:
            _refuse_if_so(clip, framing)
        if not clip.start:
            yield from pictures(stream, _to_the_end(stream, clip, flaws), framing.source_fps)
            return
        if frames := _entered(stream, _by_index(stream, clip), clip, framing):
            yield from frames
            return
    with open_video(clip.path, framing) as stream:
        if frames := _entered(stream, _by_packets(stream, clip, framing), clip, framing):
            yield from frames
            return
    with open_video(clip.path, framing) as stream:
        yield from pictures(stream, packets(stream), framing.source_fps)


def video_seconds(path: str, framing: Framing) -> float | None:
    """Return a video's length, by its packets."""
    with open_video(path, framing) as stream:
        stated, end = stated_rate(stream), 0.0
        if not (rate := stated or framing.source_fps):
            return None
        for packet in packets(stream):
            if packet.size:
                shown = end if packet.pts is None or not stated else seconds(stream, packet.pts)
                end = max(end, shown + 1 / rate)
    return end


def video_rate(path: str) -> float:
    """Return the frames a second that a video's header states."""
    if not os.path.exists(path):
        raise ClipError("it was not found")
    try:
        with open_video(path) as stream:
            if rate := stated_rate(stream):
                return rate
    except (av.FFmpegError, OSError, ClipError) as error:
        raise_if_machine_fault(error, path)
    raise ClipError("it states none, as arrays and images never do")


def _to_the_end(stream: VideoStream, clip: Clip, flaws: set[Flaw]) -> Iterator[av.Packet]:
    """FFmpeg stops without a word at a join that it cannot follow."""
    reached = 0
    for packet in packets(stream):
        reached = max(reached, packet.pos or 0) + packet.size
        yield packet
    joinable = stream.container.format.name in ("flv", "mpegts")
    if joinable and reached < 0.7 * os.path.getsize(clip.path):
        flaws.add(Flaw.UNREAD_END)


def _entered(
    stream: VideoStream, source: Iterator[av.Packet], clip: Clip, framing: Framing
) -> Iterator[Picture] | None:
    """Decode these packets, if they begin with a key frame that is not after the clip's start."""
    frames = pictures(stream, source, framing.source_fps)
    first = next(frames, None)
    # A stream that refreshes bit by bit shows nothing for a while after its key frame.
    if first and first.frame.key_frame and first.time <= (clip.start or 0):  # type: ignore[union-attr]
        return chain([first], frames)
    return None


def _by_index(stream: VideoStream, clip: Clip) -> Iterator[av.Packet]:
    container, start = stream.container, clip.start or 0
    indexed = container.format.name.startswith(_INDEXED) and start < _announced_seconds(stream)
    if indexed and stream.start_time is not None and stream.time_base:
        container.seek(stream.start_time + int(start / stream.time_base), stream=stream)  # type: ignore[attr-defined]
        yield from packets(stream)


def _by_packets(stream: VideoStream, clip: Clip, framing: Framing) -> Iterator[av.Packet]:
    """Find the last key frame before the start by reading packets, which is cheap."""
    # A program stream stamps only some frames, so times are sure only after a few of those.
    entry, latest = 0, (clip.start or 0) - 2 * (stream.container.format.name == "mpeg")
    with open_video(clip.path, framing) as scout:
        timed = stated_rate(scout) and scout.start_time is not None
        for number, packet in enumerate(packets(scout) if timed else ()):
            if packet.is_keyframe and packet.pts is not None:
                if seconds(scout, packet.pts) > latest:
                    break
                entry = number
    return islice(packets(stream), entry, None)


def _announced_seconds(stream: VideoStream) -> float:
    return (stream.container.duration or 0) / av.time_base  # type: ignore[attr-defined]


def _announced_frames(stream: VideoStream, clip: Clip, framing: Framing) -> float:
    """Return how many frames the header gives this clip."""
    length, rate = _announced_seconds(stream), stated_rate(stream) or 0
    wanted = min(clip.end or length, length) - (clip.start or 0)
    if framing.fps and rate:
        return wanted * framing.fps
    whole = stream.frames or length * rate
    return whole * wanted / length if length else whole * (clip.start is None and clip.end is None)


def _refuse_if_so(clip: Clip, framing: Framing) -> None:
    """Headers can be wrong. Believe one only if the first packets and the file's size agree."""
    with open_video(clip.path, framing) as stream:
        first = list(islice(((p.size, p.pts) for p in packets(stream) if p.size), _SAMPLED_PACKETS))
        stamps = [stamp for _, stamp in first if stamp is not None]
        count = len(first)
        if count == _SAMPLED_PACKETS:
            count *= os.path.getsize(clip.path) // sum(size for size, _ in first)
        if framing.fps and stamps:
            count = round(count / len(first) * seconds(stream, max(stamps)) * framing.fps)
        if count > limits.MOST_FRAMES / 2:
            check_limits(0, _announced_frames(stream, clip, framing))
