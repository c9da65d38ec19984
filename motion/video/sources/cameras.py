"""Cameras: the only sources that are opened by an address, and opened again when they fail."""

import math
import re
import time
from collections.abc import Iterator

import av
from av.container import InputContainer

from motion.core.addresses import without_secrets
from motion.core.errors import ClipError, InputError
from motion.core.messages import log
from motion.video import picture as limits
from motion.video.ffmpeg.streams import choice_flaws, choose_stream
from motion.video.ffmpeg.timeline import decode_packets, read_packets, stated_rate
from motion.video.framing import Framing
from motion.video.picture import Picture
from motion.video.sources.base import DEFAULT_FPS, STALL_SECONDS, FrameSource, require_frames

OPEN_SECONDS = 15.0
RETRY_SECONDS = (0.5, 1.0, 2.0, 4.0)  # between attempts to open a camera; the last is repeated
MAX_LAG_SECONDS = 10.0
MAX_DRIFT = 1e-3  # the share by which a camera's clock may be slower than ours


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
        try:
            with self._open(framing) as container:
                stream = choose_stream(container, framing)
                self.flaws |= choice_flaws(stream, framing)
                fps = framing.source_fps or DEFAULT_FPS
                pictures = decode_packets(stream, read_packets(stream), fps, live=True)
                yield from self._on_our_clock(pictures, has_rate=bool(stated_rate(stream)))
        except (av.ExitError, TimeoutError):
            raise ClipError(f"it has sent nothing for {STALL_SECONDS:g} s") from None

    def _open(self, framing: Framing) -> InputContainer:
        options = {"max_pixels": str(2 * limits.MAX_PIXELS)}
        is_device = self._address.startswith("/dev/")
        if not is_device:
            options |= {
                "rtsp_transport": "tcp",  # no packet is lost, and no port is opened for them
                "protocol_whitelist": "tcp,tls",
                "allowed_media_types": "video",
                "timeout": str(round(STALL_SECONDS * 1e6)),
            }
        elif framing.source_fps:
            options["framerate"] = f"{framing.source_fps:g}"
        return av.open(
            self._address,
            "r",
            "v4l2" if is_device else "rtsp",
            options,
            metadata_errors="ignore",
            timeout=(OPEN_SECONDS, STALL_SECONDS),
        )

    def _on_our_clock(self, pictures: Iterator[Picture], has_rate: bool) -> Iterator[Picture]:
        """Go on from the time that has passed. If decoding itself falls behind, start afresh."""
        offset = None
        min_lag = math.inf
        for picture in pictures:
            now = time.monotonic() - self.began
            if offset is None:
                offset = max(now, self.clock + picture.duration) - picture.time
                if self.clock:
                    log.warning("%s is back, at %.1f s.", self.name, offset + picture.time)
            lag = now * (1 - MAX_DRIFT) - picture.time
            min_lag = min(min_lag, lag)
            if has_rate and lag - min_lag > MAX_LAG_SECONDS:
                raise ClipError(f"its frames come {MAX_LAG_SECONDS:g} s late, so those are dropped")
            yield picture._replace(time=picture.time + offset)
