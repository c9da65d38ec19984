"""Train on all people of a table but three, and test those three at other rates and shapes.

Then study all clips: as filmed, and with a third each at 10, 25 and 50 frames a second.
"""

import argparse
import csv
import subprocess
import sys
import warnings
from collections.abc import Callable
from itertools import cycle
from pathlib import Path

import av
import numpy as np

import motion
from motion.core.clips import Clip
from motion.core.files import digest
from motion.datasets.read import read_path

FPS = 25  # of the table's videos
N_TESTED_PEOPLE = 3

# From frames [T, H, W, 3] to those of another camera, and its rate.
Camera = Callable[[np.ndarray], tuple[np.ndarray, int]]


def nearest(fps: int) -> Camera:
    """Return a camera that drops or repeats frames."""

    def film(frames: np.ndarray) -> tuple[np.ndarray, int]:
        places = np.arange(0, len(frames) - 0.5, FPS / fps)
        numbers = (places + 0.49).astype(int)  # a tie goes to the earlier frame
        return frames[numbers], fps

    return film


def blended(fps: int) -> Camera:
    """Return a camera that fades from each frame to the next."""

    def film(frames: np.ndarray) -> tuple[np.ndarray, int]:
        # Off the first frame's time, so that no frame is an original one.
        places = np.arange(0.25, len(frames) - 1, FPS / fps)
        before = places.astype(int)
        shares = (places % 1)[:, None, None, None]
        mixed = frames[before] * (1 - shares) + frames[before + 1] * shares
        return np.rint(mixed).astype(np.uint8), fps

    return film


def cut(aspect: float) -> Camera:
    """Return a camera that cuts the picture about its middle, to a width over its height."""

    def film(frames: np.ndarray) -> tuple[np.ndarray, int]:
        height, width = frames.shape[1:3]
        rows = round(max(height - width / aspect, 0) / 2)
        columns = round(max(width - height * aspect, 0) / 2)
        return frames[:, rows : height - rows, columns : width - columns], FPS

    return film


def extended(aspect: float) -> Camera:
    """Return a camera that repeats the picture's edges, out to a width over its height."""

    def film(frames: np.ndarray) -> tuple[np.ndarray, int]:
        height, width = frames.shape[1:3]
        rows = round(max(width / aspect - height, 0) / 2)
        columns = round(max(height * aspect - width, 0) / 2)
        return np.pad(frames, ((0, 0), (rows, rows), (columns, columns), (0, 0)), "edge"), FPS

    return film


CAMERAS = {
    "as filmed": nearest(FPS),
    "5 fps": nearest(5),
    "10 fps": nearest(10),
    "15 fps": nearest(15),
    "30 fps, interpolated": blended(30),
    "50 fps, interpolated": blended(50),
    "50 fps, repeated": nearest(50),
    "16:9, cut": cut(16 / 9),
    "16:9, extended": extended(16 / 9),
    "9:16, cut": cut(9 / 16),
    "9:16, extended": extended(9 / 16),
}
MIXED_CAMERAS = ["10 fps", "as filmed", "50 fps, interpolated"]


def refilm(clip: Clip, camera: str, folder: Path) -> Clip:
    """Return the clip as one of `CAMERAS` would have given it. Its video is kept in a folder."""
    path = folder / "videos" / digest(camera) / f"{digest(clip.id)}.mkv"
    if not path.exists():
        with av.open(clip.path) as source:
            decoded = [frame.to_ndarray(format="rgb24") for frame in source.decode(video=0)]
        frames, fps = CAMERAS[camera](np.stack(decoded))
        _write_lossless(path, frames, fps)
    return clip._replace(path=str(path))


def _write_lossless(path: Path, frames: np.ndarray, fps: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w") as file:
        stream = file.add_stream("libx264rgb", fps, {"qp": "0", "preset": "ultrafast"})
        stream.height, stream.width = frames.shape[1:3]
        stream.pix_fmt = "rgb24"
        for image in frames:
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(image))
            file.mux(stream.encode(frame))
        file.mux(stream.encode())


def run_study(clips: list[Clip], folder: Path, learner: str) -> float:
    """Run a study in `folder`, and return the top-1 of flow and MHI, in percent."""
    table = folder.with_suffix(".csv")
    rows = [(clip.path, clip.label, clip.attributes["person"]) for clip in clips]
    with table.open("w", newline="") as file:
        csv.writer(file).writerows([("path", "label", "person"), *rows])
    command = [sys.executable, "-m", "motion", "study", str(table), str(folder)]
    options = ["--group", "person", "--learner", learner]
    subprocess.run([*command, *options], check=True, stdout=sys.stderr)

    values = {}
    with (folder / "summary.csv").open() as file:
        for row in csv.DictReader(file):
            values[row["method"], row["setting"], row["metric"]] = row["value"]
    return float(values[f"{learner}_flow_mhi", "action", "top1"])


def compare_cameras(clips: list[Clip], folder: Path, learner: str) -> None:
    """Train on most people, and print how many clips of the others are right on each camera."""
    people = sorted({clip.attributes["person"] for clip in clips})
    tested_people = people[-N_TESTED_PEOPLE:]
    test = [clip for clip in clips if clip.attributes["person"] in tested_people]
    training = [clip for clip in clips if clip not in test]
    run_study(training, folder / "trained", learner)
    model = motion.load_model(folder / "trained/model")

    warnings.simplefilter("ignore")
    for camera in CAMERAS:
        n_right = 0
        try:
            for clip in test:
                best_first = model.predict(refilm(clip, camera, folder).path)
                n_right += next(iter(best_first)) == clip.label
        except motion.InputError as error:
            print(f"{camera}: refused ({error})", flush=True)
        else:
            print(f"{camera}: {n_right} of {len(test)}", flush=True)


def compare_studies(clips: list[Clip], folder: Path, learner: str) -> None:
    """Print the top-1 of a study of the clips as filmed, and of one that mixes cameras."""
    shuffled = sorted(clips, key=lambda clip: digest(clip.id))
    cameras = cycle(MIXED_CAMERAS)
    mixed = [refilm(clip, next(cameras), folder) for clip in shuffled]
    top1 = run_study(clips, folder / "one", learner)
    print(f"a study on one rate: {top1:.1f}%", flush=True)
    top1 = run_study(mixed, folder / "mixed", learner)
    print(f"a study on mixed rates: {top1:.1f}%", flush=True)


def main() -> None:
    """Run both comparisons on a table's clips."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="with the columns path, label and person")
    parser.add_argument("folder", type=Path, help="where the videos and studies are kept")
    parser.add_argument("--learner", default="descriptors")
    options = parser.parse_args()

    clips = read_path(options.table.resolve()).clips
    folder = options.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    compare_cameras(clips, folder, options.learner)
    compare_studies(clips, folder, options.learner)


if __name__ == "__main__":
    main()
