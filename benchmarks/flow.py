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
from motion.kernels.filters import PRESETS
from motion.streams.flow_methods.base import Backend
from motion.streams.flow_methods.farneback import farneback
from motion.video.folders.names import VIDEO_SUFFIXES

N_PAIRS = 128
LIMIT = 20  # pixels, at which the default recipe clips flow


def frame_pairs(folder: Path | None, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the first and the second frames of pairs that share none: uint8 [N_PAIRS, size, size].

    They come from a folder's videos, or with None from sliding noise.
    """
    if folder is None:
        noise = np.random.default_rng(0).integers(0, 256, (N_PAIRS, size, size), np.uint8)
        before = np.stack([cv2.GaussianBlur(image, (0, 0), 1.5) for image in noise])
        return before, np.roll(before, (1, 2), (1, 2))

    # FFmpeg would play a text file too.
    videos = [path for path in folder.rglob("*") if path.suffix.lower() in VIDEO_SUFFIXES]
    pairs: list[tuple[np.ndarray, np.ndarray]] = []
    for path in sorted(videos):
        frames = _first_frames(path, 2 * N_PAIRS, size)
        pairs += zip(frames[::2], frames[1::2], strict=False)
    if not pairs:
        raise SystemExit(f"error: {folder} holds no videos")
    numbers = np.linspace(0, len(pairs) - 1, N_PAIRS).astype(int)
    chosen = np.array(pairs)[numbers]
    return chosen[:, 0].copy(), chosen[:, 1].copy()


def _first_frames(path: Path, n_frames: int, size: int) -> list[np.ndarray]:
    capture = cv2.VideoCapture(str(path))
    frames = []
    for _ in range(n_frames):
        was_read, frame = capture.read()
        if not was_read:
            break
        grey = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
        frames.append(cv2.resize(grey, (size, size), interpolation=cv2.INTER_AREA))
    return frames


def batch_on_device(
    before: np.ndarray, after: np.ndarray, preset: str
) -> tuple[Callable[[], object], int]:
    """Return a run of one full batch that is already on the device, and its number of pairs."""
    import torch

    from motion.kernels import tensors

    device = tensors.best_device()
    n_pairs = tensors.pairs_per_batch(before.shape[1], before.shape[2], device)
    numbers = np.arange(n_pairs) % len(before)
    first = torch.tensor(before[numbers], device=device)
    second = torch.tensor(after[numbers], device=device)
    device_name = torch.cuda.get_device_name() if first.is_cuda else "the CPU"
    print(f"  {n_pairs:,} pairs at once on {device_name}")

    def run() -> object:
        stored = tensors.quantise(tensors.flow(first, second, PRESETS[preset]), LIMIT)
        return stored[0, 0, 0, 0].item()  # waits for a GPU

    return run, n_pairs


def compare(folder: Path | None, backend: Backend, size: int = 112, rounds: int = 9) -> None:
    """Print each preset's speed and error against OpenCV on one thread."""
    cv2.setNumThreads(1)
    before, after = frame_pairs(folder, size)
    print(f"{N_PAIRS} pairs of {size}x{size} on {machine()}")
    if backend == "numba":
        from motion.kernels.jit import LANES

        print(f"vectors of {LANES} floats")
    for preset in PRESETS:
        opencv = partial(farneback, before, after, preset=preset, backend="opencv")
        ours = partial(farneback, before, after, preset=preset, backend=backend)
        error = np.linalg.norm(ours() - opencv(), axis=1).mean()

        timed: Callable[[], object] = ours
        n_pairs = N_PAIRS
        if backend == "torch":
            timed, n_pairs = batch_on_device(before, after, preset)
        seconds = in_turn({"opencv": opencv, "ours": timed}, rounds)
        opencv_rate = N_PAIRS / seconds["opencv"]
        rate = n_pairs / seconds["ours"]
        print(
            f"{preset}: {rate:,.0f} pairs/s against OpenCV's {opencv_rate:,.0f},",
            f"{rate / opencv_rate:.1f}x; mean end-point error {error:.1e} px",
        )


def main() -> None:
    """Compare one back end, on the frames that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="of videos")
    parser.add_argument("--backend", choices=["numba", "torch"], default="numba")
    parser.add_argument("--size", type=int, default=112)
    options = parser.parse_args()
    compare(options.folder, options.backend, options.size)


if __name__ == "__main__":
    main()
