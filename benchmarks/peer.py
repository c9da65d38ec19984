"""The extractor that a careful user would write with OpenCV, for the default recipe."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

import cv2
import numpy as np
from numcodecs import Zstd

FARNEBACK = (0.5, 3, 15, 3, 5, 1.2, 0)


@contextmanager
def timed(stages: dict[str, float], name: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    stages[name] = stages.get(name, 0) + time.perf_counter() - started


def _square(grey: np.ndarray, side: int) -> np.ndarray:
    scale = side / min(grey.shape)
    height, width = (round(length * scale) for length in grey.shape)
    small = cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA)
    top, left = (height - side) // 2, (width - side) // 2
    return small[top : top + side, left : left + side]


def extract(path: str, stages: dict[str, float]) -> list[bytes]:
    capture = cv2.VideoCapture(path, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    small: list[np.ndarray] = []
    large: list[np.ndarray] = []
    while True:
        with timed(stages, "decode"):
            found, frame = capture.read()
        if not found:
            break
        with timed(stages, "grey and resize"):
            grey = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
            small.append(_square(grey, 112))
            large.append(_square(grey, 224))
    with timed(stages, "flow"):
        distinct, slots = np.unique(
            np.linspace(1, len(small) - 1, 128).round(), return_inverse=True
        )
        fields = np.empty((len(distinct), 2, 112, 112), np.int8)
        for field, t in zip(fields, distinct.astype(int), strict=True):
            flow = cv2.calcOpticalFlowFarneback(small[t - 1], small[t], None, *FARNEBACK)
            field[:] = np.rint(flow.clip(-20, 20) * (127 / 20)).transpose(2, 0, 1)
    with timed(stages, "mhi"):
        histories: list[np.ndarray] = [np.zeros((224, 224), np.uint8)]
        for before, after in pairwise(large):
            _, moved = cv2.threshold(cv2.absdiff(before, after), 15, 25, cv2.THRESH_BINARY)
            histories.append(cv2.max(moved, cv2.subtract(histories[-1], 1)))  # type: ignore[call-overload]
        mhi = np.stack([histories[round(t)] for t in np.linspace(1, len(large) - 1, 32)])
    with timed(stages, "compress"):
        return [Zstd(1).encode(fields[slots]), Zstd(1).encode(mhi)]
