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
EVENT = np.dtype([("x", "u2"), ("y", "u2"), ("t", "i8"), ("p", "i1")])


def simulate(pictures: Iterable[Picture], threshold: float) -> dict[str, np.ndarray]:
    """Return the events, with times in microseconds, and the sensor's height and width."""
    parts, fired_at, before, then = [], None, np.empty(0), 0.0
    for picture in pictures:
        log = np.log1p(np.asarray(with_raw_values(picture, colour=False).frame), dtype=float)
        fired_at = log.copy() if fired_at is None else fired_at
        while len((places := np.nonzero(np.abs(log - fired_at) >= threshold))[0]):
            signs = np.sign(log[places] - fired_at[places])
            fired_at[places] += signs * threshold
            share = (fired_at[places] - before[places]) / (log[places] - before[places])
            times = 1e6 * (then + share * (picture.time - then))
            parts.append(np.rec.fromarrays([places[1], places[0], times, signs], dtype=EVENT))
        before, then = log, picture.time
    events = np.concatenate([np.empty(0, EVENT), *parts])
    height, width = map(np.array, before.shape)
    return {"events": events[np.argsort(events["t"])], "height": height, "width": width}


def main() -> None:
    parser = argparse.ArgumentParser(description="Simulate events from videos.")
    parser.add_argument("table", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--threshold", type=float, default=THRESHOLD)
    options, rows = parser.parse_args(), []
    table = read_path(options.table)
    for clip in table.clips:
        path = options.folder / f"{clip.id}.npz"
        path.parent.mkdir(parents=True, exist_ok=True)
        arrays = simulate(FileSource(clip).decode(Framing()), options.threshold)
        np.savez_compressed(path, allow_pickle=False, **arrays)
        split = {"split": clip.splits[0]} if clip.splits else {}
        rows.append({"path": f"{clip.id}.npz", "label": clip.label, **split, **clip.attributes})
    with (options.folder / "clips.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    main()
