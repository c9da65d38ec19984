"""The whole `motion extract` command on one core, against the peer and against decoding alone.

Each runs as a process of its own, and its CPU time counts, less that of a run on one further clip.
"""

import argparse
import contextlib
import io
import json
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import astuple
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import peer
from benchmarks.timing import in_turn, machine
from motion.core.clips import Clip
from motion.datasets.footage.search import scan
from motion.extraction.backends import BackendChoice
from motion.extraction.cpu import Chunk
from motion.extraction.run import extract
from motion.kernels.filters import PRESETS
from motion.streams.extractor import Extractor
from motion.streams.kinds import Stream
from motion.streams.recipe import RECIPES, load_recipe
from motion.video.sources.files import FileSource

SECONDS_OF_WORK = 15  # for one worker


def clips_in(folder: Path) -> list[Clip]:
    return [Clip(name, path=paths[0]) for name, paths in scan(folder).items()]


def repeated(clips: list[Clip], count: int) -> list[Clip]:
    return [clips[number % len(clips)]._replace(id=str(number)) for number in range(count)]


def decode_alone(clips: list[Clip]) -> None:
    for clip in clips:
        peer.decode(clip.path)


def for_the_peer(recipe: str) -> dict[str, Any]:
    parsed = load_recipe(recipe)
    settings: dict[str, Any] = parsed.model_dump(mode="json") | {"fit": parsed.fit}
    settings["flow"]["farneback"] = [*astuple(PRESETS[settings["flow"]["farneback"]]), 0]
    return settings


def _cpu_of_children() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def _run(before: list[str], videos: Path, after: list[str], out: Path) -> None:
    shutil.rmtree(out, ignore_errors=True)
    command = [sys.executable, "-m", *before, str(videos), str(out), *after]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(done.stderr)


def commands(clips: list[Clip], recipe: str, rounds: int) -> float:
    """Print each command's CPU time for a clip, and return ours, in seconds."""
    ours = ["--recipe", recipe, "--workers", "1", "--backend", "numba", "--max-failed", "0"]
    arguments = {
        "peer": (["benchmarks.peer"], [json.dumps(for_the_peer(recipe))]),
        "decoding alone": (["benchmarks.peer"], []),
        "ours": (["motion", "extract"], ours),
    }
    with tempfile.TemporaryDirectory() as root:
        candidates: dict[str, Callable[[], object]] = {}
        for part, listed in {"start": clips[:1], "all": [clips[0], *clips]}.items():
            (videos := Path(root, part)).mkdir()
            for number, path in enumerate(Path(clip.path) for clip in listed):
                shutil.copy(path, videos / f"{number}{path.suffix}")
            for name, (before, after) in arguments.items():
                candidates[f"{name} {part}"] = partial(_run, before, videos, after, Path(root, "o"))
        seconds = in_turn(candidates, rounds, _cpu_of_children)
        size = sum(path.stat().st_size for path in Path(root, "o").glob("*/c.*")) / (len(clips) + 1)
    ms = {x: 1000 * (seconds[f"{x} all"] - seconds[f"{x} start"]) / len(clips) for x in arguments}
    print("  ms a clip:", "; ".join(f"{name} {each:.1f}" for name, each in ms.items()))
    print(
        f"  {ms['peer'] / ms['ours']:.2f}x the peer's speed;",
        f"{ms['ours'] / ms['decoding alone']:.2f}x the cost of decoding;",
        f"{size / 1e6:.2f} MB a clip; {seconds['ours start']:.2f} s for one clip, with start-up",
    )
    return ms["ours"] / 1000


def stages(clips: list[Clip], streams: list[Stream]) -> None:
    """Print where our time goes, within this process. The first clip loads the kernels."""
    seconds: Counter[str] = Counter()

    def timed(name: str, function: Callable[..., Any], *arguments: Any) -> Any:
        started = time.process_time()
        result = function(*arguments)
        seconds[name] += time.process_time() - started  # type: ignore[assignment]
        return result

    extractor = Extractor(streams)
    for number, clip in enumerate([clips[0], *clips]):
        if number == 1:
            seconds.clear()
        samples = timed("decode, grey and resize", extractor.sample, FileSource(clip))
        for sampled, stream in zip(samples, streams, strict=True):
            stored = timed(stream.title, extractor.from_sample, stream, sampled)
            timed("check and compress", Chunk.of, stored)
    print("  of ours:", "; ".join(f"{k} {1000 * s / len(clips):.1f}" for k, s in seconds.items()))


def clips_per_second(
    clips: list[Clip], streams: list[Stream], workers: int, backend: BackendChoice = "numba"
) -> float:
    """Time a whole extraction into a new store, start-up and writing included."""
    with tempfile.TemporaryDirectory() as store, contextlib.redirect_stderr(io.StringIO()):
        started = time.perf_counter()
        extract(clips, Path(store), streams, workers=workers, backend=backend)
        return len(clips) / (time.perf_counter() - started)


def scaling(clips: list[Clip], streams: list[Stream], workers: int, count: int) -> None:
    """Time `count` more clips after one for each worker, so that starting up is timed apart."""
    runs = {"one": (count, 1), "start": (workers, workers), "all": (workers + count, workers)}
    candidates = {
        name: partial(clips_per_second, repeated(clips, total), streams, processes)
        for name, (total, processes) in runs.items()
    }
    seconds = in_turn(candidates, 3)
    one, more = count / seconds["one"], count / (seconds["all"] - seconds["start"])
    print(
        f"  {workers} workers: {more:.1f} clips/s against {one:.1f}, {more / one:.2f}x,",
        f"after {seconds['start']:.1f} s to start",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="of videos; each is timed apart")
    with_both = [name for name in RECIPES if load_recipe(name).mhi]
    parser.add_argument("--recipe", choices=with_both, default="default")
    chosen = "spread evenly over the folder, and repeated if it has fewer (default: 40)"
    parser.add_argument("--clips", type=int, default=40, help=chosen)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--workers", type=int, help="also time this many workers against one")
    options = parser.parse_args()
    streams = list(load_recipe(options.recipe).streams().values())
    print(machine())
    for folder in options.folders:
        if not (found := clips_in(folder)):
            raise SystemExit(f"error: {folder} holds no videos")
        clips = [found[n * len(found) // options.clips] for n in range(options.clips)]
        print(f"{folder}: {len(clips)} clips, of which {len({c.id for c in clips})} differ")
        seconds = commands(clips, options.recipe, options.rounds)
        stages(clips, streams)
        if options.workers:
            scaling(clips, streams, options.workers, int(SECONDS_OF_WORK / seconds))


if __name__ == "__main__":
    main()
