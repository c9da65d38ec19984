"""Servers on loopback."""

import re
import socket
import struct
import threading
from contextlib import contextmanager, suppress
from fractions import Fraction

import av
import numpy as np
from werkzeug.serving import make_server

SDP = "v=0\r\ns=door\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:video\r\n"
REPLY = (
    "RTSP/1.0 200 OK\r\nCSeq: {}\r\nSession: 1\r\nContent-Length: {}\r\n"
    "Transport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n\r\n{}"
)

# RTP (RFC 3550), with the payload type and the clock that `SDP` announces.
RTP_VERSION_2 = 0x80
END_OF_FRAME = 0x80
PAYLOAD_TYPE = 96
TICKS_PER_SECOND = 90_000
SOURCE_ID = 1
MAX_PAYLOAD_BYTES = 1400

# Fragments of an H.264 unit (RFC 6184).
UNIT_TYPE_BITS = 0x1F
FRAGMENT_TYPE = 28
FIRST_FRAGMENT = 0x80
LAST_FRAGMENT = 0x40


@contextmanager
def serving(application):
    """Serve a WSGI application, and yield its address."""
    server = make_server("127.0.0.1", 0, application, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()


class Camera:
    """An RTSP server that plays RGB frames as H.264, over TCP.

    Each connection takes the next of `scripts`: its frames, and whether it then stalls or hangs up.
    The last one repeats. `speed` is how much faster than real time it sends. `clock` takes a
    frame's number and returns the second that the camera stamps it with.
    """

    def __init__(self, *scripts, fps=10, speed=1.0, clock=None):
        self._clock = clock or (lambda number: number / fps)
        self._scripts = [(_encode(frames, fps), stalls) for frames, stalls in scripts]
        self._fps = fps
        self._speed = speed
        self._closed = threading.Event()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.connections = 0
        self.address = f"rtsp://127.0.0.1:{self._listener.getsockname()[1]}/door"

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closed.set()
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):  # the listener was closed
            while True:
                client, _ = self._listener.accept()
                script = self._scripts[min(self.connections, len(self._scripts) - 1)]
                self.connections += 1
                threading.Thread(target=self._serve, args=[client, *script], daemon=True).start()

    def _serve(self, client, frames, stalls):
        with client, client.makefile("r", newline="\r\n") as lines, suppress(OSError):
            for request in lines:
                method = request.split()[0]
                headers = dict(line.strip().split(": ", 1) for line in iter(lines.readline, "\r\n"))
                body = SDP if method == "DESCRIBE" else ""
                client.sendall(REPLY.format(headers["CSeq"], len(body), body).encode())
                if method == "PLAY":
                    self._play(client, frames)
                    self._closed.wait(None if stalls else 0.2)
                    return

    def _play(self, client, frames):
        sequence = 0
        for number, units in enumerate(frames):
            timestamp = round(self._clock(number) * TICKS_PER_SECOND) % 2**32
            payloads = [payload for unit in units for payload in _fragment(unit)]
            for count, payload in enumerate(payloads, start=1):
                sequence += 1
                kind = PAYLOAD_TYPE | END_OF_FRAME if count == len(payloads) else PAYLOAD_TYPE
                header = struct.pack(">BBHII", RTP_VERSION_2, kind, sequence, timestamp, SOURCE_ID)
                packet = header + payload
                client.sendall(struct.pack(">cBH", b"$", 0, len(packet)) + packet)  # on channel 0
            if self._closed.wait(1 / self._fps / self._speed):
                return


def _encode(frames, fps):
    """Return each frame's H.264 units."""
    codec = av.CodecContext.create("libx264", "w")
    codec.height, codec.width = frames[0].shape[:2]
    codec.pix_fmt = "yuv420p"
    codec.framerate = Fraction(fps)
    codec.time_base = Fraction(1, fps)
    codec.options = {"crf": "4", "g": "8", "tune": "zerolatency"}
    packets = []
    for frame in frames:
        packets += codec.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(frame), "rgb24"))
    packets += codec.encode(None)
    return [re.split(b"\0?\0\0\1", bytes(packet))[1:] for packet in packets]  # at start codes


def _fragment(unit):
    """Cut a unit into payloads that each fit a packet."""
    if len(unit) <= MAX_PAYLOAD_BYTES:
        return [unit]
    indicator = unit[0] & ~UNIT_TYPE_BITS | FRAGMENT_TYPE
    starts = range(1, len(unit), MAX_PAYLOAD_BYTES)
    payloads = []
    for start in starts:
        header = unit[0] & UNIT_TYPE_BITS
        if start == starts[0]:
            header |= FIRST_FRAGMENT
        if start == starts[-1]:
            header |= LAST_FRAGMENT
        payloads.append(bytes([indicator, header]) + unit[start : start + MAX_PAYLOAD_BYTES])
    return payloads
