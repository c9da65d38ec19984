"""Cameras: the only sources that are opened by an address, and opened again when they fail."""

import math
import re
import time
from collections.abc import Iterator
from itertools import chain

import av
from av.container import InputContainer
from av.container.core import Flags
from av.video.stream import VideoStream

from motion.core.addresses import without_secrets
from motion.core.errors import ClipError, InputError
from motion.core.messages import log
from motion.video import picture as limits
from motion.video.ffmpeg.streams import choice_flaws, choose_stream
from motion.video.ffmpeg.timeline import decode_packets, stated_rate, to_seconds
from motion.video.ffmpeg.tracks import LIVE_PROBED_FRAMES, demux, track_of, tracked
from motion.video.framing import Framing
from motion.video.picture import Picture
from motion.video.sources.base import DEFAULT_FPS, STALL_SECONDS, FrameSource, require_frames
from motion.video.sources.live_clock import LiveClock

OPEN_SECONDS = 15.0
RETRY_SECONDS = (0.5, 1.0, 2.0, 4.0)  # between attempts to open a camera; the last is repeated
MAX_LAG_SECONDS = 10.0
CATCH_UP_SECONDS = 0.1  # in which all the packets that were kept at the start can be taken
DEVICE_POLL_SECONDS = 0.005


class CameraSource(FrameSource):
    """A Video4Linux device, or an RTSP address. Its times count from the first attempt to open it.

    Args:
        address: Messages show only its host, or a name that stands before it: `hall=rtsp://...`.
        patient: If not, a camera that has never worked is given up after a few attempts.
    """

    live = True

    def __init__(self, address: str, patient: bool) -> None:
        address = str(address)
        named = re.fullmatch(r"(?s)([^=:/@]+)=(\w+://.*|/dev/.*)", address)
        name, address = named.groups() if named else (without_secrets(address), address)
        super().__init__(name)
        if not address.startswith(("rtsp://", "rtsps://", "/dev/")):
            raise InputError(
                f"{self.name} is no camera: name an rtsp:// address, or a device like /dev/video0"
            )
        self._address = address
        self._is_device = address.startswith("/dev/")
        self._patient = patient

    def sessions(self, framing: Framing) -> Iterator[Iterator[Picture]]:
        require_frames(framing)
        self.began = time.monotonic()
        n_failures = 0
        reported_cause = ""
        while not self.stop.is_set():
            clock_before = self.clock
            yield self._session(framing)
            cause = str(self.error or "its stream stalled or ended")
            self.error = None
            if self.clock > clock_before:  # it has worked
                n_failures = 0
                reported_cause = ""
                self._patient = True
            if n_failures == len(RETRY_SECONDS) and not self._patient:
                raise ClipError(cause)
            if cause != reported_cause and not self.stop.is_set():
                log.warning("%s: %s. Opening it again.", self.name, cause)
                reported_cause = cause
            self.stop.wait(RETRY_SECONDS[min(n_failures, len(RETRY_SECONDS) - 1)])
            n_failures += 1

    def raw_pictures(self, framing: Framing, any_length: bool = True) -> Iterator[Picture]:
        opened_at = time.monotonic()
        try:
            with self._open(framing) as container:
                stream = choose_stream(container, framing)
                self.flaws |= choice_flaws(stream, framing)
                packets = self._poll(stream) if self._is_device else demux(stream)
                with tracked(stream, packets, live=True):
                    fps = framing.source_fps or DEFAULT_FPS
                    yield from self._on_our_clock(stream, fps, opened_at)
        except (av.ExitError, TimeoutError):
            raise ClipError(f"it has sent nothing for {STALL_SECONDS:g} s") from None

    def _open(self, framing: Framing) -> InputContainer:
        options = {"max_pixels": str(2 * limits.MAX_PIXELS)}
        if self._is_device:
            # FFmpeg's wait for a device's frame heeds no time-out, so it must not wait at all.
            options["fflags"] = f"+{Flags.non_block.value}"  # the option has no name for this flag
            if framing.source_fps:
                options["framerate"] = f"{framing.source_fps:g}"
        else:
            options |= {
                "rtsp_transport": "tcp",  # no packet is lost, and no port is opened for them
                "protocol_whitelist": "tcp,tls",
                "allowed_media_types": "video",
                "timeout": str(round(STALL_SECONDS * 1e6)),
                "fpsprobesize": str(LIVE_PROBED_FRAMES),
            }
        return av.open(
            self._address,
            "r",
            "v4l2" if self._is_device else "rtsp",
            options,
            metadata_errors="ignore",
            timeout=(OPEN_SECONDS, STALL_SECONDS),
        )

    def _poll(self, stream: VideoStream) -> Iterator[av.Packet]:
        """Yield the packets of a device that does not wait for them.

        Raises:
            TimeoutError: It has sent nothing, or only empty packets, for too long.
        """
        deadline = time.monotonic() + STALL_SECONDS
        while True:
            try:
                for packet in demux(stream):
                    yield packet
                    deadline = time.monotonic() + STALL_SECONDS
                return
            except BlockingIOError:
                if time.monotonic() > deadline:
                    raise TimeoutError from None
                if self.stop.wait(DEVICE_POLL_SECONDS):
                    return

    def _on_our_clock(self, stream: VideoStream, fps: float, opened_at: float) -> Iterator[Picture]:
        """Go on from the time that has passed. If decoding itself falls behind, start afresh."""
        arrivals = _Arrivals(stream, opened_at)
        clock = LiveClock(self.name)
        pictures = decode_packets(stream, arrivals.packets(), fps, live=True)
        first = next(pictures, None)
        if first is None:
            return
        arrived = arrivals.arrival_of(first)
        start = max(arrived - self.began, self.clock + first.duration)
        if self.clock:
            log.warning("%s is back, at %.1f s.", self.name, start)
        clock.start(first, start, arrived)

        asked = time.monotonic()
        for stamped in chain([first], pictures):
            picture = clock.mend(stamped, silence=time.monotonic() - asked)
            if stated_rate(stream) and clock.behind > MAX_LAG_SECONDS:
                raise ClipError(f"its frames come {MAX_LAG_SECONDS:g} s late, so those are dropped")
            yield picture
            asked = time.monotonic()


class _Arrivals:
    """Finds out when a camera's first frames came, which FFmpeg kept while it probed the stream.

    Args:
        stream: It has just been opened.
        opened_at: When that began, by `time.monotonic`.
    """

    def __init__(self, stream: VideoStream, opened_at: float) -> None:
        self._stream = stream
        self._opened_at = opened_at
        self._zero = math.inf  # when the stream's time was 0, by the packet that waited least

    def packets(self) -> Iterator[av.Packet]:
        """Yield the stream's packets, once those that were kept have all been seen."""
        packets = track_of(self._stream).packets()
        deadline = time.monotonic() + CATCH_UP_SECONDS
        first_packets = []
        try:
            for packet in packets:
                first_packets.append(packet)
                now = time.monotonic()
                if packet.pts is not None:
                    self._zero = min(self._zero, now - to_seconds(self._stream, packet.pts))
                if now > deadline or self._zero < self._opened_at:
                    break
        finally:  # they are of use even if the camera then fails
            yield from first_packets
        yield from packets

    def arrival_of(self, first: Picture) -> float:
        """Return when the first frame came, by `time.monotonic`."""
        return min(max(self._zero + first.time, self._opened_at), time.monotonic())
