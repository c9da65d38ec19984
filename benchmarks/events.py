"""Simulate an event camera on a clip table's videos, for a study with `--sensor events`.

python -m benchmarks.events data/weizmann/clips.csv weizmann-events
motion study weizmann-events/clips.csv out --sensor events --group person

A pixel fires whenever its log brightness has moved by the threshold since it last fired, at a
time interpolated between frames (as in Rebecq et al. 2018). It has no noise and no dead time.
"""

import argparse
import csv
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from motion.datasets.read import read_path
from motion.video.framing import Framing
from motion.video.picture import Picture
from motion.video.pixels.convert import with_raw_values
from motion.video.sources.files import FileSource

THRESHOLD = 0.2
CAMERA_EVENT = np.dtype([("x", "u2"), ("y", "u2"), ("t", "i8"), ("p", "i1")])


def simulate(pictures: Iterable[Picture], threshold: float) -> dict[str, np.ndarray]:
    """Return the camera events, with times in microseconds, and the sensor's height and width."""
    batches = [np.empty(0, CAMERA_EVENT)]
    last_fired = None  # each pixel's log brightness when it last fired
    previous = np.empty((0, 0))
    previous_time = 0.0
    for picture in pictures:
        grey = np.asarray(with_raw_values(picture, colour=False).frame)
        current = np.log1p(grey, dtype=float)
        if last_fired is None:
            last_fired = current.copy()
        while True:  # a pixel may fire several times between two frames
            rows, columns = np.nonzero(np.abs(current - last_fired) >= threshold)
            if len(rows) == 0:
                break
            firing = (rows, columns)
            signs = np.sign(current[firing] - last_fired[firing])
            last_fired[firing] += signs * threshold
            share = (last_fired[firing] - previous[firing]) / (current[firing] - previous[firing])
            times = 1e6 * (previous_time + share * (picture.time - previous_time))
            batches.append(np.rec.fromarrays([columns, rows, times, signs], dtype=CAMERA_EVENT))
        previous = current
        previous_time = picture.time

    camera_events = np.concatenate(batches)
    height, width = previous.shape
    return {
        "events": camera_events[np.argsort(camera_events["t"])],
        "height": np.array(height),
        "width": np.array(width),
    }


def write_table(path: Path, rows: list[dict[str, str]]) -> None:
    """Write a clip table that has every column of any row."""
    columns: dict[str, str] = {}
    for row in rows:
        columns |= row
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(columns))
        writer.writeheader()
        writer.writerows(rows)


def main() -> None:
    """Write a recording for each clip of a table, and a table of them."""
    parser = argparse.ArgumentParser(description="Simulate an event camera on videos.")
    parser.add_argument("table", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--threshold", type=float, default=THRESHOLD)
    options = parser.parse_args()

    rows = []
    for clip in read_path(options.table).clips:
        name = f"{clip.id}.npz"
        path = options.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        arrays = simulate(FileSource(clip).decode(Framing()), options.threshold)
        np.savez_compressed(path, allow_pickle=False, **arrays)
        row = {"path": name, "label": clip.label}
        if clip.splits:
            row["split"] = clip.splits[0]
        rows.append({**row, **clip.attributes})
    write_table(options.folder / "clips.csv", rows)


if __name__ == "__main__":
    main()
