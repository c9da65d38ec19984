"""Cameras: the only sources that are opened by an address, and opened again when they fail."""

import re
import time
from collections.abc import Iterator

import av

from motion.core.addresses import without_secrets
from motion.core.errors import ClipError, InputError
from motion.core.flaws import Flaw
from motion.core.messages import log
from motion.video import picture as limits
from motion.video.framing import Framing
from motion.video.sources import STALL, USUAL_FPS, Feed, Pictures
from motion.video.timeline import packets, pictures, stated_rate
from motion.video.videos import video_stream

# Seconds.
OPENING = 15.0
PAUSES = (0.5, 1.0, 2.0, 4.0)  # between attempts to open a camera; the last is repeated
MOST_LAG = 10.0
DRIFT = 1e-3  # by which a camera's clock may be slower than ours


class CameraFeed(Feed):
    """A Video4Linux device, or an RTSP address. Its times count from the first attempt to open it.

    It is named by its host alone, or by what stands before its address, as in `hall=rtsp://...`.
    One that has never worked is given up after a few attempts, unless it is `patient`.
    """

    live = True

    def __init__(self, address: str, patient: bool) -> None:
        name, address = "", str(address)
        if named := re.fullmatch(r"(?s)([^=:/@]+)=(\w+://.*|/dev/.*)", address):
            name, address = named.groups()
        super().__init__(name or without_secrets(address))
        if not address.startswith(("rtsp://", "rtsps://", "/dev/")):
            raise InputError(
                f"{self.name} is no camera: name an rtsp:// address, or a device like /dev/video0"
            )
        self._address, self._patient = address, patient

    def sessions(self, framing: Framing) -> Iterator[Pictures]:
        if framing.sensor == "events":
            raise ClipError("an event camera's recording must be named as a file")
        self.began, failures, said = time.monotonic(), 0, ""
        while not self.stop.is_set():
            before = self.clock
            yield self._timed(framing)
            cause, self.error = str(self.error or "its stream stalled or ended"), None
            if self.clock > before:
                failures, said, self._patient = 0, "", True
            if failures == len(PAUSES) and not self._patient:
                raise ClipError(cause)
            if cause != said and not self.stop.is_set():
                log.warning("%s: %s. Opening it again.", self.name, said := cause)
            self.stop.wait(PAUSES[min(failures, len(PAUSES) - 1)])
            failures += 1

    def _pictures(self, framing: Framing, flaws: set[Flaw]) -> Pictures:
        options = {"max_pixels": str(2 * limits.MOST_PIXELS)}
        if is_device := self._address.startswith("/dev/"):
            options |= {"framerate": f"{framing.source_fps:g}"} if framing.source_fps else {}
        else:
            # Over TCP no packet is lost, and no port is opened for them.
            options |= {"rtsp_transport": "tcp", "protocol_whitelist": "tcp,tls"}
            options |= {"allowed_media_types": "video", "timeout": str(round(STALL * 1e6))}
        form, timeout = "v4l2" if is_device else "rtsp", (OPENING, STALL)
        try:
            with av.open(
                self._address, "r", form, options, metadata_errors="ignore", timeout=timeout
            ) as container:
                stream = video_stream(container, framing, flaws)
                found = pictures(stream, packets(stream), framing.source_fps or USUAL_FPS, True)
                yield from self._by_our_clock(found, timed=bool(stated_rate(stream)))
        except (av.ExitError, TimeoutError):
            raise ClipError(f"it has sent nothing for {STALL:g} s") from None

    def _by_our_clock(self, found: Pictures, timed: bool) -> Pictures:
        """Go on from the time that has passed. If decoding itself falls behind, start afresh."""
        offset, least = None, float("inf")
        for picture in found:
            now = time.monotonic() - self.began
            if offset is None:
                offset = max(now, self.clock + picture.duration) - picture.time
                if self.clock:
                    log.warning("%s is back, at %.1f s.", self.name, offset + picture.time)
            least = min(least, lag := now * (1 - DRIFT) - picture.time)
            if timed and lag - least > MOST_LAG:
                raise ClipError(f"its frames come {MOST_LAG:g} s late, so those are dropped")
            yield picture._replace(time=picture.time + offset)
