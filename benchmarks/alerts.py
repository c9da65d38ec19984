"""How soon a timeline model alerts, how many cameras one core follows, and two people at once.

It runs a study of a table's other recordings, and tests that model on the ones that are named.
`docs/methods/timelines.md` describes each part, and has the figures. The part `cameras` prints the
share of one core, the delays, any warnings, and the memory over time.
"""

import argparse
import csv
import subprocess
import sys
from pathlib import Path

from benchmarks.live_alerts import measure_many_pipes, measure_single_pipes
from benchmarks.side_by_side import measure_side_by_side
from benchmarks.timing import machine
from motion.core.clips import Clip, video_digest
from motion.datasets.read import read_path
from motion.predict.saved.timeline import TimelineConfig
from motion.timeline.scoring.truth import intervals_by_video, merge_neighbours
from motion.timeline.segments import Segment
from motion.video.fingerprints import digest_samples

PARTS = ("delay", "cameras", "pairs")


def train_model(clips: list[Clip], folder: Path) -> Path:
    """Run the default study of some intervals in a folder, and return its model."""
    folder.mkdir(parents=True, exist_ok=True)
    table = folder / "training.csv"
    attributes = sorted({name for clip in clips for name in clip.attributes})
    with table.open("w", newline="") as file:
        writer = csv.DictWriter(file, ["path", "start", "end", "label", *attributes])
        writer.writeheader()
        for clip in clips:
            interval = {"path": clip.path, "start": clip.start, "end": clip.end}
            writer.writerow({**interval, "label": clip.label, **clip.attributes})
    command = [sys.executable, "-m", "motion", "study", str(table), str(folder / "study")]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return folder / "study/model"


def true_bouts(clips: list[Clip], label: str) -> dict[Path, list[Segment]]:
    """Return the labelled bouts of one class in each recording of some clips."""
    paths = {clip.video: Path(clip.path) for clip in clips}
    bouts = {}
    for video, intervals in intervals_by_video(clips).items():
        wanted = [interval for interval in intervals if interval.label == label]
        bouts[paths[video]] = merge_neighbours(sorted(wanted))
    return bouts


def main() -> None:
    """Run the benchmark, as the command line says."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="of intervals in longer recordings")
    parser.add_argument("folder", type=Path, help="where the study and the joined videos are kept")
    parser.add_argument("held_out", nargs="+", help="the recordings' names, with no suffix")
    parser.add_argument("--model", type=Path, help="one that was trained without them")
    parser.add_argument("--label", default="falling", help="the class to alert to")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--cameras", type=int, nargs="+", default=[16])
    parser.add_argument("--seconds", type=float, default=600, help="that those cameras run")
    options = parser.parse_args()

    clips = read_path(options.table.resolve()).clips
    tested = [clip for clip in clips if Path(clip.path).stem in options.held_out]
    others = [clip for clip in clips if Path(clip.path).stem not in options.held_out]
    truth = true_bouts(tested, options.label)
    if len(truth) != len(set(options.held_out)):
        parser.error(f"of those recordings, the table has only {[path.stem for path in truth]}")
    model = options.model or train_model(others, options.folder)
    trained_on = TimelineConfig.read(model).training_videos
    for path in truth:
        if video_digest(digest_samples(str(path))) in trained_on:
            parser.error(f"{model} was trained on {path}")

    print(machine())
    if "delay" in options.parts:
        measure_single_pipes(model, truth, options.label)
    if "cameras" in options.parts:
        for n_cameras in options.cameras:
            measure_many_pipes(model, truth, options.label, n_cameras, options.seconds)
    if "pairs" in options.parts:
        measure_side_by_side(model, truth, options.label, options.folder)


if __name__ == "__main__":
    main()
