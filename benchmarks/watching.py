"""Train on all people of a table but two, pipe those two's clips in, and count the right events.

Then leave each pair of classes out of training in turn, and count their clips that are unknown.
"""

import argparse
import csv
import json
import subprocess
import sys
from pathlib import Path

from benchmarks.recording import Action, alarms, found_for, join, predicting
from motion.core.clips import Clip
from motion.core.files import digest
from motion.datasets.read import read_path
from motion.predict.joining import UNKNOWN, Event


def trained(clips: list[Clip], folder: Path, recipe: str) -> Path:
    with (table := folder.with_suffix(".csv")).open("w", newline="") as file:
        rows = [(clip.path, clip.label, clip.attributes["person"]) for clip in clips]
        csv.writer(file).writerows([("path", "label", "person"), *rows])
    options = ["--group", "person", "--learner", "descriptors", "--recipe", recipe]
    command = [sys.executable, "-m", "motion", "study", str(table), str(folder), *options]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return folder / "model"


def piped(model: Path, recording: Path) -> list[Event]:
    lines = subprocess.check_output(predicting(model, "-"), input=recording.read_bytes())
    return [Event(**json.loads(line)) for line in lines.splitlines()]


def labels(actions: list[Action], events: list[Event]) -> list[tuple[str, str]]:
    """Return each action's true label, and its event's."""
    return [(x.label, found.label if (found := found_for(x, events)) else "") for x in actions]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="with the columns path, label and person")
    parser.add_argument("folder", type=Path, help="where the studies are kept")
    options = parser.parse_args()
    clips, folder = read_path(options.table.resolve()).clips, options.folder
    people = sorted({clip.attributes["person"] for clip in clips})
    classes = sorted({clip.label for clip in clips})
    train = [clip for clip in clips if clip.attributes["person"] not in people[-2:]]
    test = sorted((x for x in clips if x not in train), key=lambda x: digest(x.id))
    folder.mkdir(parents=True, exist_ok=True)
    print(f"testing on {' and '.join(people[-2:])}")

    recordings = {"still pauses": (4, 0), "pauses with noise": (4, 6), "no pauses": (0, 0)}
    actions = {
        name: join(test, folder / f"{name}.ts", pause, noise=noise)
        for name, (pause, noise) in recordings.items()
    }
    for recipe in ("study", "private"):
        model = trained(train, folder / recipe, recipe)
        for name, own in actions.items():
            found = labels(own, events := piped(model, folder / f"{name}.ts"))
            print(
                f"{recipe}, {name}: {sum(a == b for a, b in found)} of {len(own)} right,",
                f"{sum(b == UNKNOWN for _, b in found)} unknown, {len(alarms(events, own))} alarms",
                flush=True,
            )
    for number in range(half := len(classes) // 2):
        pair = classes[number], classes[number + half]
        model = trained(
            [x for x in train if x.label not in pair], folder / f"less{number}", "study"
        )
        found = labels(actions["still pauses"], piped(model, folder / "still pauses.ts"))
        unseen, known = ([x for x in found if (x[0] in pair) == side] for side in (True, False))
        print(
            f"without {' and '.join(pair)}: {sum(b == UNKNOWN for _, b in unseen)} of",
            f"{len(unseen)} unknown {sorted(unseen)}; of the other {len(known)},",
            f"{sum(a == b for a, b in known)} right and",
            f"{sum(b == UNKNOWN for _, b in known)} unknown",
            flush=True,
        )


if __name__ == "__main__":
    main()
