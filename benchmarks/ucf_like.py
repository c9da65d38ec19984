"""Make a folder of clips that all differ and cost what UCF-101's do, for `benchmarks.extraction`.

Short clips, such as JHMDB's, are joined to UCF-101's length and encoded as its clips are: MPEG-4
part 2 in AVI, 320x240, with a key frame in every 12, at either of its two frame rates.
"""

import argparse
import shutil
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from pathlib import Path

import av
import numpy as np

from motion.datasets.footage.search import scan

WIDTH = 320
HEIGHT = 240
RATES = (Fraction(25), Fraction(30000, 1001))
MIN_FRAMES = 165
MAX_FRAMES = 190
KEY_FRAME_INTERVAL = 12
BIT_RATE = 560_000


def videos_in(folder: Path) -> list[Path]:
    """Return a folder's videos, in the order of their names."""
    return sorted(Path(paths[0]) for paths in scan(folder).values())


def frames_of(videos: list[Path]) -> Iterator[av.VideoFrame]:
    """Yield the frames of one video after another, at UCF-101's size."""
    for path in videos:
        with av.open(path, metadata_errors="ignore") as container:
            for frame in container.decode(video=0):
                yield frame.reformat(WIDTH, HEIGHT, "yuv420p")


def join(videos: list[Path], n_frames: int, rate: Fraction, path: Path) -> None:
    """Encode the first `n_frames` of some videos as one clip. End if they have fewer."""
    frames = list(islice(frames_of(videos), n_frames))
    if len(frames) < n_frames:
        raise SystemExit(
            f"error: the short clips are too few: {path.name} got {len(frames)} frames"
        )
    with av.open(path, "w") as container:
        stream = container.add_stream("mpeg4", rate)
        assert isinstance(stream, av.VideoStream)
        stream.width = WIDTH
        stream.height = HEIGHT
        stream.bit_rate = BIT_RATE
        stream.codec_context.gop_size = KEY_FRAME_INTERVAL
        stream.codec_context.codec_tag = "xvid"
        stream.codec_context.thread_count = 1
        for frame in frames:
            # A new frame has neither the time nor the picture type that it had in its own video.
            container.mux(stream.encode(av.VideoFrame.from_ndarray(frame.to_ndarray(), "yuv420p")))
        container.mux(stream.encode())


def main() -> None:
    """Copy the real clips, and join short ones until there are enough."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("short", type=Path, help="a folder of short clips. None is used twice")
    parser.add_argument("out", type=Path, help="the folder to make")
    parser.add_argument("--real", type=Path, help="a folder of UCF-101's own clips, to begin with")
    parser.add_argument("--clips", type=int, default=40)
    options = parser.parse_args()

    options.out.mkdir(parents=True)
    real = videos_in(options.real)[: options.clips] if options.real else []
    for path in real:
        shutil.copyfile(path, options.out / path.name)
    short = videos_in(options.short)
    n_joined = options.clips - len(real)
    lengths = np.random.default_rng(0).integers(MIN_FRAMES, MAX_FRAMES + 1, n_joined)
    for number, n_frames in enumerate(lengths.tolist()):
        share = short[number * len(short) // n_joined : (number + 1) * len(short) // n_joined]
        join(share, n_frames, RATES[number % len(RATES)], options.out / f"joined_{number:03}.avi")
    print(f"{options.out}: {len(real)} real clips, and {n_joined} joined ones")


if __name__ == "__main__":
    main()
