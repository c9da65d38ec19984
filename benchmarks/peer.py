"""The extractor that a careful user would write with OpenCV, and FFmpeg's decoder alone.

`python -m benchmarks.peer VIDEOS OUT RECIPE` writes a file for each clip. `RECIPE` is a recipe as
JSON; without it, the videos are only decoded.
"""

import json
import sys
from itertools import pairwise
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np
from numcodecs import Zstd

Settings = dict[str, Any]


def fit_frame(grey: np.ndarray, size: tuple[int, int], fit: str) -> np.ndarray:
    """Resize a frame by area, and `crop` or `pad` it about its middle to a height and width."""
    scales = size[0] / grey.shape[0], size[1] / grey.shape[1]
    scale = max(scales) if fit == "crop" else min(scales)
    height, width = (round(length * scale) for length in grey.shape)
    small = cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA)
    top = abs(height - size[0]) // 2
    left = abs(width - size[1]) // 2
    if fit == "crop":
        return small[top : top + size[0], left : left + size[1]]
    bottom = size[0] - height - top
    right = size[1] - width - left
    return cv2.copyMakeBorder(small, top, bottom, left, right, cv2.BORDER_CONSTANT)


def flow(frames: list[np.ndarray], settings: Settings) -> np.ndarray:
    """Return int8 [T, 2, H, W]. A pair of frames that is sampled twice is computed once."""
    limit = settings["limit"]
    times = np.linspace(1, len(frames) - 1, settings["frames"]).round()
    distinct, slots = np.unique(times.astype(int), return_inverse=True)
    fields = np.empty((len(distinct), 2, *frames[0].shape), np.int8)
    for field, t in zip(fields, distinct, strict=True):
        found = cv2.calcOpticalFlowFarneback(frames[t - 1], frames[t], None, *settings["farneback"])
        field[:] = np.rint(found.clip(-limit, limit) * (127 / limit)).transpose(2, 0, 1)
    return fields[slots]


def history(frames: list[np.ndarray], settings: Settings) -> np.ndarray:
    """Return motion history images, uint8 [T, H, W]."""
    delta = settings["delta"]
    tau = settings["tau"]
    histories = [np.zeros_like(frames[0])]
    for before, after in pairwise(frames):
        _, moved = cv2.threshold(cv2.absdiff(before, after), delta, tau, cv2.THRESH_BINARY)
        histories.append(cv2.max(moved, cv2.subtract(histories[-1], 1)))  # type: ignore[call-overload]
    times = np.linspace(1, len(frames) - 1, settings["frames"])
    return np.stack([histories[round(t)] for t in times])


def extract(path: Path, recipe: Settings) -> tuple[np.ndarray, np.ndarray]:
    """Return a clip's flow and MHI. Streams of one size share their frames."""
    capture = cv2.VideoCapture(str(path), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    sizes = [tuple(recipe[kind]["size"]) for kind in ("flow", "mhi")]
    frames: dict[Any, list[np.ndarray]] = {size: [] for size in sizes}
    while (frame := capture.read()[1]) is not None:
        grey = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
        for size, kept in frames.items():
            kept.append(fit_frame(grey, size, recipe["fit"]))
    return flow(frames[sizes[0]], recipe["flow"]), history(frames[sizes[1]], recipe["mhi"])


def decode(path: str | Path) -> None:
    """Decode a video on one thread, and do nothing with its frames."""
    with av.open(path, metadata_errors="ignore") as container:
        container.streams.video[0].codec_context.thread_count = 1
        for _ in container.decode(video=0):
            pass


def main(videos: str, out: str, recipe: str = "") -> None:
    """Extract each video of a folder into a new one, or with no recipe only decode it."""
    cv2.setNumThreads(1)
    Path(out).mkdir()
    for path in sorted(Path(videos).iterdir()):
        if recipe:
            chunks = map(Zstd(1).encode, extract(path, json.loads(recipe)))
            Path(out, path.name).write_bytes(b"".join(chunks))
        else:
            decode(path)


if __name__ == "__main__":
    main(*sys.argv[1:])
