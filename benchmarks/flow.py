"""Farnebäck against OpenCV's, on pairs of neighbouring frames from six clips.

With `--backend torch`, this needs only torch, NumPy and OpenCV, and uses a GPU if there is one.
"""

import argparse
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import astuple
from functools import partial
from pathlib import Path
from subprocess import PIPE
from typing import Any, Self

import cv2
import numpy as np

from benchmarks.checkouts import add_beside_option, environment_of
from benchmarks.timing import in_turn, machine
from motion.kernels.filters import PRESETS
from motion.streams.flow_methods.base import Backend
from motion.streams.flow_methods.farneback import farneback
from motion.video.folders.names import VIDEO_SUFFIXES

N_CLIPS = 6
PAIRS_PER_CLIP = 40
LIMIT = 20  # pixels, at which the default recipe clips flow
SERVE_FLOW = """
import pickle, sys, time, motion
while sys.stdin.buffer.peek(1):
    before, after, preset = pickle.load(sys.stdin.buffer)
    started = time.process_time()
    motion.farneback(before, after, preset=preset)
    print(time.process_time() - started, flush=True)
"""


def frame_pairs(folder: Path | None, size: int, step: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """Return the first and the second frames of pairs of neighbours: uint8 [N, size, size].

    Args:
        folder: The pairs come from the start of a few of its videos, or with None from noise.
        size: The frames' side.
        step: The frames from one pair to the next. With 1, a pair begins where the last one ended.
    """
    if folder is None:
        shape = (N_CLIPS * PAIRS_PER_CLIP, size, size)
        noise = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
        before = np.stack([cv2.GaussianBlur(image, (0, 0), 1.5) for image in noise])
        return before, np.roll(before, (1, 2), (1, 2))

    # FFmpeg would play a text file too.
    videos = sorted(path for path in folder.rglob("*") if path.suffix.lower() in VIDEO_SUFFIXES)
    if not videos:
        raise SystemExit(f"error: {folder} holds no videos")
    pairs: list[tuple[np.ndarray, np.ndarray]] = []
    for number in range(N_CLIPS):
        path = videos[number * len(videos) // N_CLIPS]
        frames = _first_frames(path, PAIRS_PER_CLIP * step + 1, size)
        pairs += zip(frames[::step], frames[1::step], strict=False)
    return np.stack([pair[0] for pair in pairs]), np.stack([pair[1] for pair in pairs])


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


def opencv_flow(before: np.ndarray, after: np.ndarray, preset: str) -> list[np.ndarray]:
    """Return OpenCV's flow of each pair, in its own layout: float32 [H, W, 2]."""
    settings = astuple(PRESETS[preset])
    return [
        cv2.calcOpticalFlowFarneback(first, second, None, *settings, 0)  # type: ignore[call-overload]
        for first, second in zip(before, after, strict=True)
    ]


class OtherCheckout:
    """A process in which another checkout's `motion.farneback` runs on request.

    Attributes:
        cpu_seconds: What its runs have taken so far.
    """

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self._process = process
        self.cpu_seconds = 0.0

    @classmethod
    @contextmanager
    def start(cls, folder: Path) -> Iterator[Self]:
        """Start the process, and end it with the `with` block."""
        command = [sys.executable, "-c", SERVE_FLOW]
        env = environment_of(folder)
        with subprocess.Popen(command, env=env, stdin=PIPE, stdout=PIPE) as process:
            yield cls(process)

    def run(self, before: np.ndarray, after: np.ndarray, preset: str) -> None:
        """Have it compute the flow of these pairs, and wait for that."""
        requests: Any = self._process.stdin
        answers: Any = self._process.stdout
        pickle.dump((before, after, preset), requests)
        requests.flush()
        self.cpu_seconds += float(answers.readline())


def compare_preset(
    before: np.ndarray,
    after: np.ndarray,
    preset: str,
    backend: Backend,
    rounds: int,
    others: dict[str, OtherCheckout],
) -> None:
    """Print one preset's speed and error against OpenCV, and the speed of other checkouts."""
    opencv = partial(opencv_flow, before, after, preset)
    ours = partial(farneback, before, after, preset=preset, backend=backend)
    error = np.linalg.norm(ours().transpose(0, 2, 3, 1) - opencv(), axis=3).mean()

    def cpu_seconds() -> float:
        return time.process_time() + sum(other.cpu_seconds for other in others.values())

    candidates: dict[str, Callable[[], object]] = {"opencv": opencv, "ours": ours}
    for name, other in others.items():
        candidates[name] = partial(other.run, before, after, preset)
    n_pairs = len(before)
    if backend == "torch":
        candidates["ours"], n_pairs = batch_on_device(before, after, preset)
    seconds = in_turn(candidates, rounds, time.perf_counter if backend == "torch" else cpu_seconds)

    opencv_rate = len(before) / seconds["opencv"]
    rate = n_pairs / seconds["ours"]
    print(
        f"  {preset}: {rate:,.0f} pairs/s against OpenCV's {opencv_rate:,.0f},",
        f"{rate / opencv_rate:.1f}x; mean end-point error {error:.1e} px",
    )
    for name in others:
        print(f"    {name}: {seconds['opencv'] / seconds[name]:.1f}x")


def compare(
    folder: Path | None,
    backend: Backend,
    size: int = 112,
    rounds: int = 9,
    beside: Sequence[Path] = (),
    presets: Sequence[str] = tuple(PRESETS),
) -> None:
    """Print each preset's speed and error against OpenCV on one thread.

    Args:
        folder: Of videos, or None for noise.
        backend: What computes our flow.
        size: The frames' side.
        rounds: How often each candidate is timed.
        beside: Other checkouts, whose `motion.farneback` is timed too.
        presets: The names of those to time.
    """
    cv2.setNumThreads(1)
    print(machine())
    steps = {"that share no frame": 2}
    if backend == "numba":
        from motion.kernels.jit import LANES

        print(f"vectors of {LANES} floats")
        if folder:  # the kernels expand a frame once where two pairs share it
            steps = {"one after another": 1} | steps
    with ExitStack() as stack:
        others = {str(path): stack.enter_context(OtherCheckout.start(path)) for path in beside}
        for title, step in steps.items():
            before, after = frame_pairs(folder, size, step)
            print(f"{len(before)} pairs of {size}x{size}, {title}")
            for preset in presets:
                compare_preset(before, after, preset, backend, rounds, others)


def main() -> None:
    """Compare one back end, on the frames that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="of videos")
    parser.add_argument("--backend", choices=["numba", "torch"], default="numba")
    parser.add_argument("--size", type=int, default=112)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--preset", choices=list(PRESETS), help="default: each in turn")
    add_beside_option(parser)
    options = parser.parse_args()
    presets = [options.preset] if options.preset else list(PRESETS)
    compare(options.folder, options.backend, options.size, options.rounds, options.beside, presets)


if __name__ == "__main__":
    main()
