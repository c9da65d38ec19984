"""Train on all people of a table but two, pipe those two's clips in, and count the right events.

Then leave each pair of classes out of training in turn, and count their clips that are unknown.
"""

import argparse
import csv
import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from benchmarks.recording import Action, covering_event, false_alarms, join_clips, predict_command
from motion.core.clips import Clip
from motion.core.files import digest
from motion.datasets.read import read_path
from motion.predict.results import Event
from motion.timeline.segments import UNKNOWN

# By their names: the seconds of each pause, and the noise in grey levels.
RECORDINGS = {"still pauses": (4, 0), "pauses with noise": (4, 6), "no pauses": (0, 0)}


class Recording(NamedTuple):
    """The test clips as one video, and what truly happens in it."""

    path: Path
    actions: list[Action]


def train_model(clips: list[Clip], folder: Path, recipe: str) -> Path:
    """Run a descriptors study of some clips in a folder, and return its model."""
    table = folder.with_suffix(".csv")
    with table.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["path", "label", "person"])
        writer.writerows([clip.path, clip.label, clip.attributes["person"]] for clip in clips)
    options = ["--group", "person", "--learner", "descriptors", "--recipe", recipe]
    command = [sys.executable, "-m", "motion", "study", str(table), str(folder), *options]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return folder / "model"


def events_through_a_pipe(model: Path, recording: Recording) -> list[Event]:
    """Return the events that `motion-predict` prints for a recording on its standard input."""
    output = subprocess.check_output(predict_command(model, "-"), input=recording.path.read_bytes())
    return [Event(**json.loads(line)) for line in output.splitlines()]


def label_pairs(actions: list[Action], events: list[Event]) -> list[tuple[str, str]]:
    """Return each action's true label and its event's, which is empty if it has no event."""
    pairs = []
    for action in actions:
        event = covering_event(action, events)
        pairs.append((action.label, event.label if event else ""))
    return pairs


def n_right(pairs: list[tuple[str, str]]) -> int:
    """Count the `label_pairs` that agree."""
    return sum(found == true for true, found in pairs)


def n_unknown(pairs: list[tuple[str, str]]) -> int:
    """Count the `label_pairs` whose event is unknown."""
    return sum(found == UNKNOWN for _, found in pairs)


def measure_recipes(train: list[Clip], recordings: dict[str, Recording], folder: Path) -> None:
    """Print how a plain model and a private one do on each recording."""
    for recipe in ("study", "private"):
        model = train_model(train, folder / recipe, recipe)
        for name, recording in recordings.items():
            events = events_through_a_pipe(model, recording)
            pairs = label_pairs(recording.actions, events)
            n_alarms = len(false_alarms(events, recording.actions))
            print(
                f"{recipe}, {name}: {n_right(pairs)} of {len(pairs)} right,",
                f"{n_unknown(pairs)} unknown, {n_alarms} alarms",
                flush=True,
            )


def measure_unseen_classes(
    train: list[Clip], classes: list[str], recording: Recording, folder: Path
) -> None:
    """Print how often the actions of two classes that were not trained on are called unknown."""
    n_models = len(classes) // 2
    for number in range(n_models):
        left_out = [classes[number], classes[number + n_models]]
        kept = [clip for clip in train if clip.label not in left_out]
        model = train_model(kept, folder / f"less{number}", "study")
        pairs = label_pairs(recording.actions, events_through_a_pipe(model, recording))
        unseen = [(true, found) for true, found in pairs if true in left_out]
        known = [(true, found) for true, found in pairs if true not in left_out]
        print(
            f"without {' and '.join(left_out)}: {n_unknown(unseen)} of {len(unseen)} unknown",
            f"{sorted(unseen)}; of the other {len(known)},",
            f"{n_right(known)} right and {n_unknown(known)} unknown",
            flush=True,
        )


def main() -> None:
    """Run the benchmark, as the command line says."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="with the columns path, label and person")
    parser.add_argument("folder", type=Path, help="where the studies are kept")
    options = parser.parse_args()
    folder = options.folder
    folder.mkdir(parents=True, exist_ok=True)

    clips = read_path(options.table.resolve()).clips
    classes = sorted({clip.label for clip in clips})
    test_people = sorted({clip.attributes["person"] for clip in clips})[-2:]
    train = [clip for clip in clips if clip.attributes["person"] not in test_people]
    test = [clip for clip in clips if clip.attributes["person"] in test_people]
    test.sort(key=lambda clip: digest(clip.id))  # shuffled, in the same way each time
    print(f"testing on {' and '.join(test_people)}")

    recordings = {}
    for name, (pause, noise) in RECORDINGS.items():
        path = folder / f"{name}.ts"
        recordings[name] = Recording(path, join_clips(test, path, pause, noise=noise))
    measure_recipes(train, recordings, folder)
    measure_unseen_classes(train, classes, recordings["still pauses"], folder)


if __name__ == "__main__":
    main()
