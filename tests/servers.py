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
    The last one repeats. `speed` is how much faster than real time it sends.
    """

    def __init__(self, *scripts, fps=10, speed=1.0):
        self._scripts = [(_units(frames, fps), stalls) for frames, stalls in scripts]
        self._fps, self._speed, self._closed = fps, speed, threading.Event()
        self._listener, self.connections = socket.create_server(("127.0.0.1", 0)), 0
        self.address = f"rtsp://127.0.0.1:{self._listener.getsockname()[1]}/door"

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closed.set()
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while client := self._listener.accept()[0]:
                script = self._scripts[min(self.connections, len(self._scripts) - 1)]
                self.connections += 1
                threading.Thread(target=self._serve, args=[client, *script], daemon=True).start()

    def _serve(self, client, frames, stalls):
        with client, client.makefile("r", newline="\r\n") as lines, suppress(OSError):
            for method in (line.split()[0] for line in lines):
                heads = dict(x.strip().split(": ", 1) for x in iter(lines.readline, "\r\n"))
                body = SDP * (method == "DESCRIBE")
                client.sendall(REPLY.format(heads["CSeq"], len(body), body).encode())
                if method == "PLAY":
                    self._play(client, frames)
                    self._closed.wait(None if stalls else 0.2)
                    return

    def _play(self, client, frames):
        sent = 0
        for number, units in enumerate(frames):
            payloads = [payload for unit in units for payload in _payloads(unit)]
            for left, payload in zip(range(len(payloads), 0, -1), payloads, strict=True):
                stamp, last = number * 90_000 // self._fps, 128 * (left == 1)
                packet = struct.pack(">BBHII", 128, 96 | last, sent := sent + 1, stamp, 1) + payload
                client.sendall(struct.pack(">cBH", b"$", 0, len(packet)) + packet)
            if self._closed.wait(1 / self._fps / self._speed):
                return


def _units(frames, fps):
    """Return each frame's H.264 units."""
    codec = av.CodecContext.create("libx264", "w")
    codec.height, codec.width, codec.pix_fmt = *frames[0].shape[:2], "yuv420p"
    codec.framerate, codec.time_base = Fraction(fps), Fraction(1, fps)
    codec.options = {"crf": "4", "g": "8", "tune": "zerolatency"}
    pictures = [av.VideoFrame.from_ndarray(np.ascontiguousarray(x), "rgb24") for x in frames]
    packets = [bytes(packet) for picture in [*pictures, None] for packet in codec.encode(picture)]
    return [re.split(b"\0?\0\0\1", packet)[1:] for packet in packets]


def _payloads(unit, most=1400):
    """Cut a unit into fragments, as RFC 6184 does."""
    if len(unit) <= most:
        return [unit]
    starts = range(1, len(unit), most)
    return [
        bytes([unit[0] & 224 | 28, unit[0] & 31 | 128 * (at == 1) | 64 * (at == starts[-1])])
        + unit[at : at + most]
        for at in starts
    ]
