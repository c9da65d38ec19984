"""Open a container, and choose its video stream."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Discard
from av.video.stream import VideoStream

from motion.core.errors import ClipError
from motion.core.flaws import Flaw
from motion.video import picture as limits
from motion.video.ffmpeg.containers import check_not_cut_off
from motion.video.ffmpeg.joins import Part
from motion.video.ffmpeg.tracks import (
    LIVE_PROBED_FRAMES,
    STILLS,
    demux,
    flush_packet,
    track_of,
    tracked,
)
from motion.video.sensors.base import Reading

_ORDINARY = Reading()
_FLV_WITHOUT_SOUND = b"FLV\x01\x01"
_FLV_PROBED_MICROSECONDS = 500_000


@contextmanager
def open_video(path: str | Path, reading: Reading = _ORDINARY) -> Iterator[VideoStream]:
    """Open the video stream that `reading.key` names, or else the file's largest.

    Raises:
        ClipError: The file is empty or cut off, or has no such stream.
    """
    with open(path, "rb") as file:
        if not file.peek(1):
            raise ClipError("the file is empty")
        check_not_cut_off(file)
        with open_part(Part(file), reading) as stream:
            yield stream


@contextmanager
def open_part(part: Part, reading: Reading, live: bool = False) -> Iterator[VideoStream]:
    """Open the video stream of one recording in a file or a pipe.

    Args:
        part: The recording. Those after it are opened as `read_packets` comes to them.
        reading: It chooses the stream.
        live: Whether its first frame is waited for, so that FFmpeg is to look ahead little.
    """

    def open_next() -> AbstractContextManager[VideoStream] | None:
        following = part.following()
        return open_part(following, reading, live) if following else None

    with open_container(part, live) as container:
        stream = choose_stream(container, reading)
        with tracked(stream, _packets_of(part, stream), live=live, open_next=open_next):
            # A broadcast may begin with the tables of the channel that was tuned in before.
            following = open_next() if track_of(stream).is_empty else None
            with following or nullcontext(stream) as first_with_frames:
                yield first_with_frames


def _packets_of(part: Part, stream: VideoStream) -> Iterator[av.Packet]:
    try:
        yield from demux(stream)
    except av.InvalidDataError:
        if not part.has_overrun:
            raise
        yield flush_packet(stream)


def open_container(part: Part, live: bool) -> InputContainer:
    """Open a recording. FFmpeg gets no protocol, so a playlist can lead it nowhere."""
    options = {
        "protocol_whitelist": "none",
        "max_pixels": str(2 * limits.MAX_PIXELS),
        "merge_pmt_versions": "1",  # for a table of streams that is too long for `Part` to follow
    }
    if live:
        options["fpsprobesize"] = str(LIVE_PROBED_FRAMES)
    # FFmpeg would wait 5 s for a second stream. Other formats need their time: one that is joined
    # between key frames tells the shape of its pixels only at the next one.
    if live and part.head.startswith(_FLV_WITHOUT_SOUND):
        options["analyzeduration"] = str(_FLV_PROBED_MICROSECONDS)
    return av.open(part, "r", options=options, metadata_errors="ignore")


def choose_stream(container: InputContainer, reading: Reading) -> VideoStream:
    """Return the stream that is the clip, and have the container skip all others."""
    if not container.streams.video or container.format.name == "tty":
        raise ClipError("the file has no video stream")
    stream = _candidates(container, reading)[0]
    limits.check_pixel_limit(stream.width * stream.height)
    stream.codec_context.thread_count = 1  # workers share out clips, not frames
    for other in container.streams:
        if other is not stream:
            other.discard = Discard.all
    return stream


def choice_flaws(stream: VideoStream, reading: Reading) -> set[Flaw]:
    """Return the flaw of a stream that was chosen where another would have done as well."""
    container: Any = stream.container
    if len(container.streams.video) > 1 and len(_candidates(container, reading)) > 1:
        return {Flaw.OTHER_STREAMS}
    return set()


def _candidates(container: InputContainer, reading: Reading) -> list[VideoStream]:
    """Return the streams that could be the clip, FFmpeg's own choice first."""
    streams = list(container.streams.video)
    if reading.key and len(streams) > 1:
        streams = _named_by(reading.key, streams)
    streams = [stream for stream in streams if stream.codec_context is not None]
    if not streams:
        raise ClipError("FFmpeg has no decoder for this video")

    def rank(stream: VideoStream) -> tuple[bool, bool, bool, int]:
        wants_readings = not reading.resolved_sensor.sees_colour
        return (
            not stream.disposition & STILLS,
            wants_readings and _title(stream).casefold() == reading.sensor,
            wants_readings and (stream.codec_context.pix_fmt or "").startswith("gray"),
            stream.width * stream.height,
        )

    best_rank = max(map(rank, streams))
    ffmpegs_choice = container.streams.best("video")
    best = [stream for stream in streams if rank(stream) == best_rank]
    return sorted(best, key=lambda stream: stream is not ffmpegs_choice)


def _named_by(key: str, streams: list[VideoStream]) -> list[VideoStream]:
    """Return the streams that have `key` for their title, or for their number from 0."""
    named = [
        stream
        for number, stream in enumerate(streams)
        if key.casefold() in (str(number), _title(stream).casefold())
    ]
    if not named:
        names = [f"{number} {_title(stream)}".strip() for number, stream in enumerate(streams)]
        raise ClipError(f"`key` names none of its video streams: {', '.join(names)}")
    return named


def _title(stream: VideoStream) -> str:
    return stream.metadata.get("title", "")
