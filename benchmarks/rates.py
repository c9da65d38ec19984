"""Train on all people of a table but three, and test those three at other rates and shapes.

Then study all clips: as filmed, and with a third each at 10, 25 and 50 frames a second.
"""

import argparse
import csv
import subprocess
import sys
import warnings
from collections.abc import Callable
from pathlib import Path

import av
import numpy as np

import motion
from motion.core.clips import Clip
from motion.core.files import digest
from motion.datasets.read import read_path

FPS = 25  # of the table's videos
# From frames [T, H, W, 3] to those of another camera, and its rate.
Camera = Callable[[np.ndarray], tuple[np.ndarray, int]]


def nearest(fps: int) -> Camera:
    """Drop or repeat frames."""

    def film(frames: np.ndarray) -> tuple[np.ndarray, int]:
        places = np.arange(0, len(frames) - 0.5, FPS / fps)
        return frames[(places + 0.49).astype(int)], fps

    return film


def blended(fps: int) -> Camera:
    """Interpolate by fading from each frame to the next."""

    def film(frames: np.ndarray) -> tuple[np.ndarray, int]:
        # Off the first frame's time, so that no frame is an original one.
        places = np.arange(0.25, len(frames) - 1, FPS / fps)
        before, shares = places.astype(int), (places % 1)[:, None, None, None]
        mixed = frames[before] * (1 - shares) + frames[before + 1] * shares
        return np.rint(mixed).astype(np.uint8), fps

    return film


def shaped(aspect: float, *, cut: bool) -> Camera:
    """Cut the picture to a shape about its middle, or extend it by repeating its edges."""

    def film(frames: np.ndarray) -> tuple[np.ndarray, int]:
        height, width = frames.shape[1:3]
        choose = min if cut else max
        rows = round((choose(height, width / aspect) - height) / 2)
        columns = round((choose(width, height * aspect) - width) / 2)
        if cut:
            return frames[:, -rows : height + rows, -columns : width + columns], FPS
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
    "16:9, cut": shaped(16 / 9, cut=True),
    "16:9, extended": shaped(16 / 9, cut=False),
    "9:16, cut": shaped(9 / 16, cut=True),
    "9:16, extended": shaped(9 / 16, cut=False),
}
MIXED = ["10 fps", "as filmed", "50 fps, interpolated"]


def filmed(clip: Clip, camera: str, folder: Path) -> Clip:
    """Return the clip as a camera would have given it, written without loss."""
    path = folder / "videos" / digest(camera) / f"{digest(clip.id)}.mkv"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with av.open(clip.path) as source:
            decoded = [frame.to_ndarray(format="rgb24") for frame in source.decode(video=0)]
        frames, fps = CAMERAS[camera](np.stack(decoded))
        with av.open(str(path), "w") as file:
            stream = file.add_stream("libx264rgb", fps, {"qp": "0", "preset": "ultrafast"})
            stream.height, stream.width, stream.pix_fmt = *frames.shape[1:3], "rgb24"
            for frame in frames:
                file.mux(stream.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(frame))))
            file.mux(stream.encode())
    return clip._replace(path=str(path))


def studied(clips: list[Clip], folder: Path, learner: str) -> float:
    """Run a study in `folder`, and return the top-1 of flow and MHI."""
    with (table := folder.with_suffix(".csv")).open("w", newline="") as file:
        rows = [(clip.path, clip.label, clip.attributes["person"]) for clip in clips]
        csv.writer(file).writerows([("path", "label", "person"), *rows])
    options = [str(table), str(folder), "--group", "person", "--learner", learner]
    subprocess.run([sys.executable, "-m", "motion", "study", *options], check=True, stdout=2)
    with (folder / "summary.csv").open() as file:
        values = {
            (x["method"], x["setting"], x["metric"]): x["value"] for x in csv.DictReader(file)
        }
    return float(values[f"{learner}_flow_mhi", "action", "top1"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="with the columns path, label and person")
    parser.add_argument("folder", type=Path, help="where the videos and studies are kept")
    parser.add_argument("--learner", default="descriptors")
    options = parser.parse_args()
    clips, folder = read_path(options.table.resolve()).clips, options.folder.resolve()
    tested = sorted({clip.attributes["person"] for clip in clips})[-3:]
    test = [clip for clip in clips if clip.attributes["person"] in tested]
    folder.mkdir(parents=True, exist_ok=True)

    studied([clip for clip in clips if clip not in test], folder / "trained", options.learner)
    model = motion.load_model(folder / "trained/model")
    warnings.simplefilter("ignore")
    for camera in CAMERAS:
        try:
            answers = [next(iter(model.predict(filmed(x, camera, folder).path))) for x in test]
        except motion.InputError as error:
            print(f"{camera}: refused ({error})", flush=True)
            continue
        right = sum(answer == clip.label for answer, clip in zip(answers, test, strict=True))
        print(f"{camera}: {right} of {len(test)}", flush=True)

    shuffled = sorted(clips, key=lambda clip: digest(clip.id))
    mixed = [filmed(x, MIXED[n % len(MIXED)], folder) for n, x in enumerate(shuffled)]
    for name, studied_clips in {"one rate": clips, "mixed rates": mixed}.items():
        top1 = studied(studied_clips, folder / name.split()[0], options.learner)
        print(f"a study on {name}: {top1:.1f}%", flush=True)


if __name__ == "__main__":
    main()
