"""All that evaluation saves, and all that tables are computed from."""

import json
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol, Self

import numpy as np

from motion.core.files import atomic, write_text

# The target that an action model predicts. The others are attributes.
LABEL = "label"
CLASS_HEAD = "class head"  # a network's second answer for that target

FALSE_UNKNOWN = 0.05  # the share of held-out clips that a study's threshold calls unknown

# Figures that need no labels: for each subject and metric, a number, or why there is none.
Measurements = Mapping[str, Mapping[str, float | str]]


class HasLabels(Protocol):
    """A clip of a table, or one that a job is told of."""

    @property
    def label(self) -> str | None: ...
    @property
    def attributes(self) -> Mapping[str, str]: ...


def label_of(clip: HasLabels, target: str) -> str | None:
    """Return a clip's label or attribute, or None where it is unknown."""
    return clip.label if target == LABEL else clip.attributes.get(target)


class TrainingAccuracy(NamedTuple):
    """How a trained model does on its own training clips, in percent. All classes count alike."""

    balanced_top1: float
    chance: float

    @classmethod
    def of(cls, guesses: Sequence[Hashable], truths: Sequence[Hashable]) -> Self:
        """Compare a guess for each clip with its true class, wherever that is not None."""
        hits = defaultdict[Hashable, list[bool]](list)
        for guess, truth in zip(guesses, truths, strict=True):
            if truth is not None:
                hits[truth].append(guess == truth)
        recalls = [np.mean(class_hits) for class_hits in hits.values()]
        return cls(100 * float(np.mean(recalls)), 100 / len(recalls))

    @property
    def fit(self) -> float:
        """The share of the way from chance to 100%. Always giving one answer scores 0."""
        if self.chance == 100:
            return 1.0
        return (self.balanced_top1 - self.chance) / (100 - self.chance)

    def describe(self) -> str:
        """Return the figures as a part of a sentence."""
        return f"{self.balanced_top1:.0f}% right on its training clips, chance {self.chance:.0f}%"


class Scores(NamedTuple):
    """For each target, its possible classes and their probabilities [clips, classes].

    Where every epoch was scored, probabilities are [epochs, clips, classes].
    """

    ids: list[str]
    classes: dict[str, list[str]]
    probabilities: dict[str, np.ndarray]
    facts: Mapping[str, float] = {}

    def save(self, path: Path) -> None:
        header = {"ids": self.ids, "classes": self.classes, "facts": self.facts}
        save_arrays(path, header, [self.probabilities[target] for target in self.classes])

    @classmethod
    def load(cls, path: Path) -> Self:
        header, arrays = load_arrays(path)
        return cls(probabilities=dict(zip(header["classes"], arrays, strict=True)), **header)

    def guesses(self, target: str = LABEL) -> list[str]:
        """Return each clip's most probable class."""
        return [self.classes[target][best] for best in self.probabilities[target].argmax(1)]


class EpisodeScores(NamedTuple):
    """The scores of many few-shot episodes.

    Attributes:
        ids: The clips that episodes draw from.
        classes: Their classes.
        facts: Figures that need no labels, such as the number of adapted parameters.
        ways: Each episode's classes, [E, W], as places in `classes`.
        rows: Each query's episode and clip, [R, 2].
        probabilities: Each query's, [R, W], over its episode's ways.
    """

    ids: list[str]
    classes: list[str]
    facts: Mapping[str, float]
    ways: np.ndarray
    rows: np.ndarray
    probabilities: np.ndarray

    def save(self, path: Path) -> None:
        header = {"ids": self.ids, "classes": self.classes, "facts": self.facts}
        save_arrays(path, header, [self.ways, self.rows, self.probabilities])

    @classmethod
    def load(cls, path: Path) -> Self:
        header, arrays = load_arrays(path)
        return cls(header["ids"], header["classes"], header["facts"], *arrays)


def unknown_threshold(best: np.ndarray) -> float:
    """Return the probability that a new clip's best class stays under at most once in twenty.

    `best` [N] is that of each held-out clip. Fewer than 19 vouch only for once in N + 1.
    """
    rank = max(int(FALSE_UNKNOWN * (len(best) + 1)), 1)
    return float(np.sort(best)[rank - 1])


def save_measurements(path: Path, measurements: Measurements) -> None:
    """Write a job's measurements as JSON."""
    write_text(path, json.dumps(measurements, indent=1))


def save_arrays(path: Path, header: dict[str, Any], arrays: list[np.ndarray]) -> None:
    """Write some arrays and a JSON header to one .npz file, atomically."""
    header_bytes = np.frombuffer(json.dumps(header).encode(), np.uint8)
    with atomic(path) as partial, partial.open("wb") as file:
        np.savez_compressed(file, *arrays, header=header_bytes)


def load_arrays(path: Path) -> tuple[dict[str, Any], list[np.ndarray]]:
    """Return the header and the arrays that `save_arrays` wrote."""
    with np.load(path) as file:
        arrays = [file[f"arr_{number}"] for number in range(len(file) - 1)]
        return json.loads(file["header"].tobytes()), arrays
