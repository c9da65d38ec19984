"""Check and time all that uses a GPU: the flow kernels, full-size training steps, and extraction.

It prints as it goes, and stops when its minutes are up. The first part needs only torch, NumPy and
OpenCV. Without a GPU, it all runs on the CPU. Functions import torch themselves, since each
decoding worker imports this file as it starts.
"""

import argparse
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from functools import partial
from io import TextIOWrapper
from pathlib import Path
from typing import Final, cast

import numpy as np

from benchmarks import flow
from benchmarks.timing import in_turn, machine

BACKENDS: Final = ("torch", "numba")
# The one that takes most of the paper's hours comes first.
MODELS = ("i3d_flow_mhi", "x3d_flow_mhi", "i3d_flow", "r2plus1d_rgb")
COUNTED_CALLS = ("launches", "copies", "transfers", "waits")
MAX_STORED_CLIPS = 16  # of the folder's, which are trained on and compared between the back ends
STEP_ROUNDS = 3

Parts = dict[str, Callable[[], None]]  # by their titles


class OutOfTime(BaseException):
    """The benchmark's minutes are up. As no `Exception`, it passes through torch's compiler."""


def count_traffic() -> None:
    """Print what the kernels ask of a GPU, at the default recipe's sizes."""
    from benchmarks.traffic import flow_traffic, history_traffic

    measurements = {
        "flow, for each pair": flow_traffic(),
        "MHI, for each clip of 180 frames": history_traffic(),
    }
    for name, (n_items, traffic) in measurements.items():
        megabytes = traffic["bytes"] / n_items / 1e6
        calls = ", ".join(f"{traffic[call]} {call}" for call in COUNTED_CALLS)
        print(f"{name}: {megabytes:.1f} MB moved. For each batch: {calls}")


def compare_backends(folder: Path, recipe: str) -> None:
    """Extract a store with each back end, and print how far their values lie apart."""
    from benchmarks.extraction import clips_in
    from motion.core.messages import messages_on_stderr
    from motion.extraction.run import extract
    from motion.store.reading.stream import StreamReader
    from motion.store.writing.sealing import seal
    from motion.streams.recipe import load_recipe

    clips = clips_in(folder)[:MAX_STORED_CLIPS]
    streams = list(load_recipe(recipe).streams().values())
    with tempfile.TemporaryDirectory() as root, messages_on_stderr():
        for backend in BACKENDS:
            extract(clips, Path(root, backend), streams, backend=backend)
        for stream in streams:
            values = []
            for backend in BACKENDS:
                store = Path(root, backend)
                seal(store, stream, clips)
                reader = StreamReader(store, stream)
                stored = np.stack([reader.read(clip.id) for clip in clips])
                values.append(stream.values(stored))
            gaps = np.abs(values[0] - values[1])
            print(
                f"{stream.title}: {np.count_nonzero(gaps):,} of {gaps.size:,} values differ;",
                f"the mean difference is {gaps.mean():.1e}, and the largest {gaps.max():.2g}",
            )


def time_extraction(folder: Path, recipe: str, n_clips: int) -> None:
    """Print how fast all cores decode alone, and how fast each back end extracts."""
    from benchmarks.extraction import clips_in, clips_per_second, decode_clip, repeat_clips
    from motion.core.workers import available_cores, map_clips
    from motion.streams.recipe import load_recipe

    clips = repeat_clips(clips_in(folder), n_clips)
    cores = available_cores()
    streams = list(load_recipe(recipe).streams().values())
    tasks = [(clip,) for clip in clips]
    seconds = in_turn({"decoding": lambda: list(map_clips(decode_clip, tasks, cores))}, 1)
    rate = n_clips / seconds["decoding"]
    print(f"{cores} core(s) decode {rate:.1f} clips/s, with the workers' start")
    for backend in BACKENDS:
        rate = clips_per_second(clips, streams, cores, backend)
        print(f"{backend} extracts {rate:.1f} clips/s")


def training_parts(options: argparse.Namespace, scratch: Path) -> Parts:
    """Return each model's training steps, and after all of those its slow part: compiling."""
    from benchmarks.extraction import clips_in
    from benchmarks.steps import StepBenchmark

    clips = clips_in(options.folder)[:MAX_STORED_CLIPS]
    rounds = min(options.rounds, STEP_ROUNDS)

    def run(method: Callable[[StepBenchmark], None], model: str) -> None:
        method(StepBenchmark(model, options.preset, clips, scratch, options.batch, rounds))

    parts: Parts = {}
    for model in options.models:
        parts[f"training {model}"] = partial(run, StepBenchmark.time_variants, model)
    for model in options.models:
        parts[f"compiling {model}"] = partial(run, StepBenchmark.time_compiled, model)
    return parts


def run_parts(parts: Parts, seconds: float) -> list[str]:
    """Run some parts in order, for so long at most. Return the titles of those that did not end.

    A part that fails prints its error, and the others still run: time on a GPU is scarce.
    """

    def stop(*_: object) -> None:
        raise OutOfTime

    unfinished = list(parts)
    started = time.monotonic()
    earlier_handler = signal.signal(signal.SIGALRM, stop)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        for title, part in parts.items():
            print(f"\n[{time.monotonic() - started:.0f} s] {title}")
            try:
                part()
            except Exception:
                traceback.print_exc()
            else:
                unfinished.remove(title)
    except OutOfTime:
        print("the time is up")
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier_handler)
    return unfinished


def main() -> None:
    """Run the kernels' checks, and with a folder of videos all the others."""
    started = time.monotonic()
    import torch

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", type=Path, nargs="?", help="of videos; without it, only the kernels"
    )
    parser.add_argument("--minutes", type=float, default=9.5, help="after which it stops")
    parser.add_argument("--models", nargs="*", default=MODELS, help="to train")
    parser.add_argument("--preset", default="paper", help="gives the models' sizes")
    parser.add_argument("--batch", type=int, help="in place of the preset's")
    parser.add_argument("--recipe", default="default", help="to extract: a name, or a YAML file")
    parser.add_argument("--clips", type=int, default=2000, help="to extract")
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    cast(TextIOWrapper, sys.stdout).reconfigure(line_buffering=True)
    device = torch.cuda.get_device_name() if torch.cuda.is_available() else "no GPU"
    print(f"torch {torch.__version__}; {device}; {machine()}")

    folder = options.folder
    parts: Parts = {
        "the kernels' work": count_traffic,
        "flow": partial(flow.compare, folder, "torch", rounds=options.rounds),
    }
    with tempfile.TemporaryDirectory() as scratch:
        if folder:
            parts |= training_parts(options, Path(scratch))
            parts["the back ends' stores"] = partial(compare_backends, folder, options.recipe)
            parts["extraction"] = partial(time_extraction, folder, options.recipe, options.clips)
        seconds_left = 60 * options.minutes - (time.monotonic() - started)
        unfinished = run_parts(parts, max(seconds_left, 1))
    if unfinished:
        sys.exit(f"not measured: {', '.join(unfinished)}")


if __name__ == "__main__":
    main()
