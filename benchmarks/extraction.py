"""Whole extraction against the peer on one core, then with two workers, then loading."""

import argparse
import contextlib
import io
import tempfile
import time
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from benchmarks import peer
from benchmarks.peer import timed
from benchmarks.timing import in_turn, machine
from motion.clips import Clip
from motion.datasets.footage import scan
from motion.extraction.cpu import extract_clip
from motion.extraction.run import extract
from motion.recipe import RECIPES, Backend, load_recipe
from motion.store.reader import StreamReader
from motion.store.shards import compress, decompress
from motion.store.writer import seal
from motion.streams import Stream
from motion.video.sample import sample
from motion.video.videos import open_video

ROUNDS = 5
SECONDS_OF_WORK = 15  # for one worker


def clips_in(folder: Path) -> list[Clip]:
    return [Clip(name, path=paths[0]) for name, paths in scan(folder).items()]


def decode_alone(clips: list[Clip]) -> None:
    for clip in clips:
        with open_video(clip.path) as stream:
            for _ in stream.container.decode(stream):  # type: ignore[attr-defined]
                pass


def our_stages(clip: Clip, streams: list[Stream], stages: dict[str, float]) -> None:
    with timed(stages, "decode, grey and resize"):
        samples = sample(clip, streams)
    for sampled, stream in zip(samples, streams, strict=True):
        with timed(stages, stream.kind):
            stored = stream.compute(*sampled)
        with timed(stages, "compress"):
            compress(stored)


def one_core(clips: list[Clip], streams: list[Stream], with_peer: bool) -> float:
    """Print the times of a clip, and return ours."""
    stages: dict[str, dict[str, float]] = {"ours": {}, "peer": {}}
    candidates = {
        "ours": lambda: [extract_clip(clip, streams, "numba") for clip in clips],
        "decoding alone": partial(decode_alone, clips),
    }
    if with_peer:
        candidates["peer"] = lambda: [peer.extract(clip.path, stages["peer"]) for clip in clips]
    ms = {name: 1000 * s / len(clips) for name, s in in_turn(candidates, ROUNDS).items()}  # type: ignore[arg-type]
    for clip in clips * (ROUNDS + 1):
        our_stages(clip, streams, stages["ours"])
    for name, total in ms.items():
        each = (
            f"{k} {1000 * s / len(clips) / (ROUNDS + 1):.1f}"
            for k, s in stages.get(name, {}).items()
        )
        print(f"  {name}: {total:.1f} ms a clip", *each, sep="; ")
    against = f"{ms['peer'] / ms['ours']:.1f}x the peer's speed; " if with_peer else ""
    size = (
        np.mean([sum(len(x.data) for x in extract_clip(c, streams, "numba")) for c in clips]) / 1e6
    )
    print(
        f"  {against}{ms['ours'] / ms['decoding alone']:.1f}x the cost of decoding;",
        f"{size:.2f} MB a clip",
    )
    return ms["ours"] / 1000


def clips_per_second(
    clips: list[Clip], streams: list[Stream], workers: int, backend: Backend = "numba"
) -> float:
    """Time a whole extraction into a new store, start-up and writing included."""
    with tempfile.TemporaryDirectory() as store, contextlib.redirect_stderr(io.StringIO()):
        started = time.perf_counter()
        extract(clips, Path(store), streams, workers=workers, backend=backend)
        return len(clips) / (time.perf_counter() - started)


def repeated(clips: list[Clip], count: int) -> list[Clip]:
    return [clips[number % len(clips)]._replace(id=str(number)) for number in range(count)]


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


def loading(clips: list[Clip], streams: list[Stream]) -> None:
    with tempfile.TemporaryDirectory() as store, contextlib.redirect_stderr(io.StringIO()):
        extract(clips, Path(store), streams)
        for stream in streams:
            seal(Path(store), stream, clips)
        places = [(StreamReader(store, s), clip.id) for s in streams for clip in clips]
        chunks = [(reader.checked_chunk(name), reader.stream) for reader, name in places]
        seconds = in_turn(
            {
                "load": lambda: [reader.read(name).shape for reader, name in places],
                "decompress": lambda: [decompress(*chunk).shape for chunk in chunks],
            },
            4 * ROUNDS,
        )
    ratio = seconds["load"] / seconds["decompress"]
    print(
        f"  loading: {1000 * seconds['load'] / len(clips):.1f} ms a clip,",
        f"{ratio:.2f}x decompression alone",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="of videos; each is timed apart")
    parser.add_argument(
        "--recipe", choices=RECIPES, default="default", help="the peer has only `default`"
    )
    parser.add_argument("--workers", type=int, help="also time this many workers against one")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    streams = list(load_recipe(options.recipe).streams().values())
    print(machine())
    for folder in options.folders:
        print(f"{folder}: {len(clips := clips_in(folder))} clips")
        seconds = one_core(clips, streams, options.recipe == "default")
        loading(clips, streams)
        if options.workers:
            scaling(clips, streams, options.workers, int(SECONDS_OF_WORK / seconds))


if __name__ == "__main__":
    main()
