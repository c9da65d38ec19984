"""The whole `motion extract` command on one core, against the peer and against decoding alone.

Each runs as a process of its own, and its CPU time counts, less that of a run on one further clip.
Give it clips that all differ: `benchmarks.ucf_like` makes some.
"""

import argparse
import contextlib
import io
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import astuple
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import peer
from benchmarks.checkouts import THIS_CHECKOUT, add_beside_option, environment_of
from benchmarks.timing import children_cpu_seconds, in_turn, machine
from motion.core.clips import Clip
from motion.datasets.footage.search import scan
from motion.extraction.backends import BackendChoice
from motion.extraction.cpu import Chunk
from motion.extraction.recipes import streams_to_extract
from motion.extraction.run import extract
from motion.kernels.filters import PRESETS
from motion.kernels.jit import LANES
from motion.streams.extractor import Extractor
from motion.streams.kinds import Stream
from motion.streams.recipe import RECIPES, load_recipe
from motion.video.sources.files import FileSource

SECONDS_OF_WORK = 15  # for one worker, when several are timed against it
SCALING_ROUNDS = 3


class Command(NamedTuple):
    """The command `python -m MODULE... VIDEOS OUT OPTION...`, with the code of a checkout."""

    module: list[str]
    options: list[str]
    checkout: Path = THIS_CHECKOUT

    def run(self, videos: Path, out: Path) -> None:
        """Run it into a new folder. If it fails, end with its message."""
        shutil.rmtree(out, ignore_errors=True)
        arguments = [sys.executable, "-m", *self.module, str(videos), str(out), *self.options]
        env = environment_of(self.checkout)
        result = subprocess.run(arguments, env=env, capture_output=True, text=True, check=False)
        if result.returncode:
            raise SystemExit(result.stderr)


def clips_in(folder: Path) -> list[Clip]:
    """Return a clip for each video in a folder."""
    return [Clip(name, path=paths[0]) for name, paths in scan(folder).items()]


def repeat_clips(clips: list[Clip], n_clips: int) -> list[Clip]:
    """Go round some clips until there are so many, each with an id of its own."""
    return [clips[number % len(clips)]._replace(id=str(number)) for number in range(n_clips)]


def decode_clip(clip: Clip) -> None:
    """Decode a clip, and do nothing with its frames."""
    peer.decode(clip.path)


def peer_settings(recipe: str) -> dict[str, Any]:
    """Return a recipe as the peer reads it, with OpenCV's arguments in place of a preset's name."""
    parsed = load_recipe(recipe)
    settings: dict[str, Any] = parsed.model_dump(mode="json") | {"fit": parsed.fit}
    preset = PRESETS[settings["flow"]["farneback"]]
    settings["flow"]["farneback"] = [*astuple(preset), 0]  # no flags
    return settings


def time_commands(clips: list[Clip], recipe: str, rounds: int, beside: list[Path]) -> float:
    """Print each command's CPU time for a clip, and return ours, in seconds.

    Args:
        clips: The clips that each command extracts.
        recipe: The name of a preset.
        rounds: How often each command is timed.
        beside: Other checkouts, whose `motion extract` is timed too.
    """
    our_options = ["--recipe", recipe, "--workers", "1", "--backend", "numba", "--max-failed", "0"]
    others = {str(folder): Command(["motion", "extract"], our_options, folder) for folder in beside}
    commands = {
        "peer": Command(["benchmarks.peer"], [json.dumps(peer_settings(recipe))]),
        "decoding alone": Command(["benchmarks.peer"], []),
        **others,
        "ours": Command(["motion", "extract"], our_options),  # last, so that its store stays
    }
    inputs = {"start": clips[:1], "all": [clips[0], *clips]}
    with tempfile.TemporaryDirectory() as root:
        out = Path(root, "out")
        candidates: dict[str, Callable[[], object]] = {}
        for part, listed in inputs.items():
            videos = Path(root, part)
            _copy_videos(listed, videos)
            for name, command in commands.items():
                candidates[f"{name} {part}"] = partial(command.run, videos, out)
        seconds = in_turn(candidates, rounds, children_cpu_seconds)
        store_bytes = sum(shard.stat().st_size for shard in out.glob("*/c.*"))

    ms = {}
    for name in commands:
        without_start = seconds[f"{name} all"] - seconds[f"{name} start"]
        ms[name] = 1000 * without_start / len(clips)
    megabytes = store_bytes / len(inputs["all"]) / 1e6
    print("  ms a clip:", _list_figures(ms))
    print(
        f"  {ms['peer'] / ms['ours']:.2f}x the peer's speed;",
        f"{ms['ours'] / ms['decoding alone']:.2f}x the cost of decoding;",
        f"{megabytes:.2f} MB a clip; {seconds['ours start']:.2f} s for one clip, with start-up",
    )
    for name in others:
        print(
            f"  {name}: {ms['peer'] / ms[name]:.2f}x the peer's speed;",
            f"ours is {ms[name] / ms['ours']:.2f}x as fast",
        )
    return ms["ours"] / 1000


def time_stages(clips: list[Clip], recipe: str) -> None:
    """Print where our time goes, within this process, as the clips go into a new store."""
    seconds = defaultdict[str, float](float)

    @contextlib.contextmanager
    def stage(name: str) -> Iterator[None]:
        started = time.process_time()
        yield
        seconds[name] += time.process_time() - started

    def measure_clips() -> list[Stream]:
        with tempfile.TemporaryDirectory() as store, stage("measure for a new store"):
            return streams_to_extract(Path(store), clips, recipe, sensor=None, strength=None)

    def extract_clip(clip: Clip) -> None:
        with stage("decode, grey and resize"):
            samples = extractor.sample(FileSource(clip))
        for stream, sample in zip(streams, samples, strict=True):
            with stage(stream.title):
                (extracted,) = extractor.from_samples([stream], [sample])
            with stage("check and compress"):
                Chunk.of(extracted)

    streams = measure_clips()
    extractor = Extractor(streams)
    extract_clip(clips[0])  # which loads the kernels
    seconds.clear()
    measure_clips()
    for clip in clips:
        extract_clip(clip)
    ms = {name: 1000 * total / len(clips) for name, total in seconds.items()}
    print("  of ours:", _list_figures(ms))


def clips_per_second(
    clips: list[Clip], streams: list[Stream], workers: int, backend: BackendChoice = "numba"
) -> float:
    """Time a whole extraction into a new store, start-up and writing included."""
    with tempfile.TemporaryDirectory() as store, contextlib.redirect_stderr(io.StringIO()):
        started = time.perf_counter()
        extract(clips, Path(store), streams, workers=workers, backend=backend)
        return len(clips) / (time.perf_counter() - started)


def time_workers(clips: list[Clip], streams: list[Stream], workers: int, n_clips: int) -> None:
    """Print how much faster several workers extract `n_clips` than one does.

    They get one more clip each, and a run on those alone is their start-up, which is told apart.
    """
    candidates = {
        "one": partial(clips_per_second, repeat_clips(clips, n_clips), streams, 1),
        "start": partial(clips_per_second, repeat_clips(clips, workers), streams, workers),
        "all": partial(clips_per_second, repeat_clips(clips, workers + n_clips), streams, workers),
    }
    seconds = in_turn(candidates, SCALING_ROUNDS)
    single_rate = n_clips / seconds["one"]
    rate = n_clips / (seconds["all"] - seconds["start"])
    print(
        f"  {workers} workers: {rate:.1f} clips/s against {single_rate:.1f},",
        f"{rate / single_rate:.2f}x, after {seconds['start']:.1f} s to start",
    )


def _copy_videos(clips: list[Clip], folder: Path) -> None:
    folder.mkdir()
    for number, clip in enumerate(clips):
        shutil.copy(clip.path, folder / f"{number}{Path(clip.path).suffix}")


def _list_figures(figures: dict[str, float]) -> str:
    return "; ".join(f"{name} {value:.1f}" for name, value in figures.items())


def main() -> None:
    """Time the commands, our stages and, if asked, several workers, on each folder."""
    recipes_with_mhi = [name for name in RECIPES if load_recipe(name).mhi]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="of videos; each is timed apart")
    parser.add_argument("--recipe", choices=recipes_with_mhi, default="default")
    parser.add_argument(
        "--clips",
        type=int,
        default=40,
        help="spread evenly over the folder, and repeated if it has fewer (default: 40)",
    )
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--workers", type=int, help="also time this many workers against one")
    add_beside_option(parser)
    options = parser.parse_args()

    streams = list(load_recipe(options.recipe).streams().values())
    print(f"{machine()}; vectors of {LANES} floats")
    for folder in options.folders:
        found = clips_in(folder)
        if not found:
            raise SystemExit(f"error: {folder} holds no videos")
        clips = [found[number * len(found) // options.clips] for number in range(options.clips)]
        n_distinct = len({clip.id for clip in clips})
        print(f"{folder}: {len(clips)} clips, of which {n_distinct} differ")
        seconds_per_clip = time_commands(clips, options.recipe, options.rounds, options.beside)
        time_stages(clips, options.recipe)
        if options.workers:
            time_workers(clips, streams, options.workers, int(SECONDS_OF_WORK / seconds_per_clip))


if __name__ == "__main__":
    main()
