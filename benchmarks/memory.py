"""The peak memory of extracting one long 720p video, which this makes."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import av
import cv2
import numpy as np

FPS = 30
HEIGHT = 720
WIDTH = 1280
SPEED = 4  # pixels a frame


def write_long_video(path: Path, seconds: int) -> None:
    """Encode one second of a sliding texture, and repeat its packets."""
    noise = np.random.default_rng(0).integers(0, 256, (45, 80, 3), np.uint8)
    image = cv2.resize(noise, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC).astype(np.uint8)
    with av.open(str(path), "w") as file:
        stream = file.add_stream("libx264", FPS, options={"preset": "ultrafast", "crf": "35"})
        stream.height = HEIGHT
        stream.width = WIDTH
        packets = []
        for number in range(FPS):
            moved = np.roll(image, SPEED * number, axis=1)
            packets += stream.encode(av.VideoFrame.from_ndarray(moved, "rgb24"))
        packets += stream.encode()

        for number in range(seconds * FPS):
            source = packets[number % FPS]
            packet = av.Packet(bytes(source))
            packet.stream = stream
            packet.time_base = source.time_base
            packet.is_keyframe = source.is_keyframe
            packet.pts = number
            packet.dts = number
            file.mux(packet)


def main() -> None:
    """Make the video, extract it, and print the memory and the time that took."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60)
    minutes = parser.parse_args().minutes
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "videos").mkdir()
        write_long_video(Path(folder, "videos/long.mp4"), round(60 * minutes))
        command = ["extract", "videos", "store", "--workers", "1", "--backend", "numba"]
        started = time.perf_counter()
        job = subprocess.Popen([sys.executable, "-m", "motion", *command], cwd=folder)
        _, status, usage = os.wait4(job.pid, 0)
    if status:
        sys.exit("error: the extraction failed")
    print(
        f"{minutes:g} minutes of 720p: {usage.ru_maxrss / 1e6:.2f} GB at most,",
        f"{time.perf_counter() - started:.0f} s",
    )


if __name__ == "__main__":
    main()
