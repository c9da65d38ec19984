"""Count the clips of the full run, and choose the few that a rehearsal uses."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from motion.core.clips import TEST, TRAIN, Clip, part
from motion.core.errors import ClipError, InputError, a_few
from motion.core.faults import raise_if_machine_fault
from motion.core.files import digest
from motion.datasets.benchmarks.catalogue import Benchmarks
from motion.datasets.table import ClipTable
from motion.streams.extractor import compute_streams
from workflow.config.schema import Config
from workflow.jobs.graph import CACHE
from workflow.layouts.table import TableLayout

FEWEST_TRAINING_CLIPS = 2  # a classifier needs two values
MOST_UNREADABLE = 100  # after so many clips of a benchmark, no more are tried


class Size(NamedTuple):
    """The most clips of a benchmark, by their use, and how long a model trains on them."""

    pretraining: int
    training: int
    test: int
    epochs: int
    batch: int | None  # None keeps each stage's own


class ChosenClips(NamedTuple):
    """A benchmark's clips in the rehearsal, and how many of those that it lists were found."""

    benchmark: str
    training: list[Clip]
    test: list[Clip]
    listed: int
    found: int
    complete: bool  # whether the full run would accept the number that are missing
    unreadable: list[str]


class FullBenchmarks(Benchmarks):
    """The full run's benchmarks, for counting alone. No video is opened.

    Where a dataset lacks more than `max_missing`, all its listed clips are taken to be there.
    """

    def __init__(self, config: Config) -> None:
        super().__init__(config, config.seed, CACHE)
        self.complete: dict[str, bool] = {}  # for each benchmark whose footage was asked for

    def _located(self, name: str) -> ClipTable:
        table = self.found(name)
        missing = sum(not clip.path for clip in table.clips)
        allowed = self._config.datasets[self.dataset_name(name)].max_missing * len(table.clips)
        self.complete[name] = missing <= allowed
        clips = [
            clip._replace(path=clip.id, fingerprint=clip.id)
            if clip.path or not self.complete[name]
            else clip
            for clip in table.clips
        ]
        return replace(table, clips=clips)


def choose_clips(
    config: Config, layout: TableLayout, benchmarks: FullBenchmarks, size: Size
) -> list[ChosenClips]:
    """Choose from the first split of each benchmark that the full plan has asked `benchmarks` for.

    Raise `InputError` if too few of a benchmark's videos are there.
    """
    tested = {name for x in layout.columns for name in config.benchmarks_of(x.target, "the table")}
    return [_choose(config, benchmarks, name, size, name in tested) for name in benchmarks.complete]


def _choose(
    config: Config, benchmarks: FullBenchmarks, name: str, size: Size, tested: bool
) -> ChosenClips:
    listed = benchmarks.found(name).clips
    found = sorted((c for c in listed if c.path), key=lambda clip: digest([config.seed, clip.id]))
    dataset = config.datasets[benchmarks.dataset_name(name)]
    unreadable: list[str] = []

    def is_readable(clip: Clip) -> bool:
        """One damaged clip of a few is more than `max_failed`, and would stop the rehearsal."""
        if dataset.store or dataset.synthetic:
            return True
        if len(unreadable) >= MOST_UNREADABLE:
            return False
        try:
            compute_streams(clip, [config.streams()["rgb"]])
        except ClipError as error:
            raise_if_machine_fault(error, clip.path)
            unreadable.append(f"{clip.path} ({error})")
            return False
        return True

    count = size.training if tested else size.pretraining
    training = _varied(part(found, 1, TRAIN), count, is_readable)
    candidates = part(found, 1, TEST) if tested else []
    if name == config.roles.pretraining:  # each of its classes must have training clips
        classes = {clip.label for clip in training}
        candidates = [clip for clip in candidates if clip.label in classes]
    test = _varied(candidates, size.test, is_readable)
    if len(training) < FEWEST_TRAINING_CLIPS or (tested and not test):
        needed = f"{FEWEST_TRAINING_CLIPS} training clips" + " and a test clip" * tested
        have = f"{len(training)} and {len(test)}" if tested else str(len(training))
        damaged = f" These cannot be read: {a_few(unreadable)}." if unreadable else ""
        raise InputError(
            f"{name}: a rehearsal needs {needed} of the first split, and has {have}. Of the "
            f"{len(listed):,} listed clips, {len(found):,} were found.{damaged} Add videos, or "
            "correct `data_root`."
        )
    complete = benchmarks.complete[name]
    return ChosenClips(name, training, test, len(listed), len(found), complete, unreadable)


def _varied(clips: list[Clip], count: int, is_readable: Callable[[Clip], bool]) -> list[Clip]:
    """Return up to `count` readable clips: first those with the most attribute values not yet had.

    An attacker then has two values of each attribute to tell apart, where a few clips allow it.
    """
    left = list(clips)
    chosen: list[Clip] = []
    lacking = {value for clip in clips for value in clip.attributes.items()}
    while left and len(chosen) < count:
        if lacking:
            left.sort(key=lambda clip: -len(lacking.intersection(clip.attributes.items())))
        clip = left.pop(0)
        if is_readable(clip):
            chosen.append(clip)
        lacking -= set(clip.attributes.items())
    return chosen
