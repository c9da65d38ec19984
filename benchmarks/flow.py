"""Farnebäck against OpenCV's, on unrelated pairs of frames.

With `--backend torch`, this needs only torch, NumPy and OpenCV, and uses a GPU if there is one.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from benchmarks.timing import in_turn, machine
from motion.datasets.names import VIDEO_SUFFIXES
from motion.kernels.filters import PRESETS
from motion.streams.flow_methods.base import Backend
from motion.streams.flow_methods.farneback import farneback

PAIRS = 128


def frame_pairs(folder: Path | None, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Return pairs that share no frame: from a folder's videos, or else of sliding noise."""
    if folder is None:
        noise = np.random.default_rng(0).integers(0, 256, (PAIRS, size, size), np.uint8)
        before = np.stack([cv2.GaussianBlur(image, (0, 0), 1.5) for image in noise])
        return before, np.roll(before, (1, 2), (1, 2))
    pairs = []
    # FFmpeg would play a text file too.
    for path in sorted(x for x in folder.rglob("*") if x.suffix.lower() in VIDEO_SUFFIXES):
        capture, frames = cv2.VideoCapture(str(path)), list[np.ndarray]()
        while len(frames) < 2 * PAIRS and (frame := capture.read()[1]) is not None:
            grey = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
            frames.append(cv2.resize(grey, (size, size), interpolation=cv2.INTER_AREA))
        pairs += list(zip(frames[::2], frames[1::2], strict=False))
    if not pairs:
        raise SystemExit(f"error: {folder} holds no videos")
    chosen = np.array(pairs)[np.linspace(0, len(pairs) - 1, PAIRS).astype(int)]
    return chosen[:, 0].copy(), chosen[:, 1].copy()


def on_device(
    before: np.ndarray, after: np.ndarray, preset: str
) -> tuple[Callable[[], object], int]:
    """Return a run of one full batch that is already on the device, and its number of pairs."""
    import torch

    from motion.kernels import tensors

    device = tensors.best_device()
    count = tensors.pairs_per_batch(before.shape[1], before.shape[2], device)
    one, other = (
        torch.tensor(x[np.arange(count) % len(x)], device=device) for x in (before, after)
    )
    print(
        f"  {count:,} pairs at once on {torch.cuda.get_device_name() if one.is_cuda else 'the CPU'}"
    )
    return lambda: tensors.quantise(tensors.flow(one, other, PRESETS[preset]), 20)[
        0, 0, 0, 0
    ].item(), count


def compare(folder: Path | None, backend: Backend, size: int = 112, rounds: int = 9) -> None:
    cv2.setNumThreads(1)
    before, after = frame_pairs(folder, size)
    print(f"{PAIRS} pairs of {size}x{size} on {machine()}")
    if backend == "numba":
        from motion.kernels.jit import LANES

        print(f"vectors of {LANES} floats")
    for preset in PRESETS:
        peer = partial(farneback, before, after, preset=preset, backend="opencv")
        ours: Callable[[], object] = partial(
            farneback, before, after, preset=preset, backend=backend
        )
        error, count = np.linalg.norm(np.subtract(ours(), peer()), axis=1).mean(), PAIRS  # type: ignore[call-overload]
        if backend == "torch":
            ours, count = on_device(before, after, preset)
        seconds = in_turn({"peer": peer, "ours": ours}, rounds)
        theirs, rate = PAIRS / seconds["peer"], count / seconds["ours"]
        print(
            f"{preset}: {rate:,.0f} pairs/s against OpenCV's {theirs:,.0f}, {rate / theirs:.1f}x;",
            f"mean end-point error {error:.1e} px",
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="of videos")
    parser.add_argument("--backend", choices=["numba", "torch"], default="numba")
    parser.add_argument("--size", type=int, default=112)
    compare(**vars(parser.parse_args()))
