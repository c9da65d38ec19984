"""Count the clips of the full run, and choose the few that a rehearsal uses."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from motion.core.clips import TEST, TRAIN, Clip, part, shuffle
from motion.core.errors import ClipError, InputError, a_few
from motion.core.faults import raise_if_machine_fault
from motion.core.layout import CACHE
from motion.datasets.benchmarks.catalogue import Benchmarks
from motion.datasets.table import ClipTable, check_found
from motion.streams.extractor import compute_streams
from workflow.config.schema import Config
from workflow.layouts.table import TableLayout

MIN_TRAINING_CLIPS = 2  # a classifier needs two values
MAX_UNREADABLE = 100  # after so many clips of a benchmark, no more are tried


class RehearsalSize(NamedTuple):
    """The most clips of a benchmark, by their use, and how long a model trains on them."""

    n_pretraining: int
    n_training: int
    n_test: int
    epochs: int
    batch: int | None  # None keeps each stage's own


class ChosenClips(NamedTuple):
    """A benchmark's clips in the rehearsal, and how many of those that it lists were found."""

    benchmark: str
    training: list[Clip]
    test: list[Clip]
    n_listed: int
    n_found: int
    is_complete: bool  # whether the full run would accept the number that are missing
    unreadable: list[str]  # the path of each clip that was passed over, with the reason


class FullBenchmarks(Benchmarks):
    """The full run's benchmarks, for counting alone. No video is opened.

    Where a dataset lacks more than `max_missing`, all its listed clips are taken to be there.

    Attributes:
        is_complete: For each benchmark whose footage was asked for, whether enough was found.
    """

    def __init__(self, config: Config) -> None:
        super().__init__(config, config.seed, CACHE)
        self.is_complete: dict[str, bool] = {}

    def _located(self, name: str) -> ClipTable:
        table = self.found(name)
        try:
            check_found(table, self._config.datasets[self.dataset_name(name)].max_missing)
            self.is_complete[name] = True
        except InputError:
            self.is_complete[name] = False
        clips = []
        for clip in table.clips:
            is_counted = bool(clip.path) or not self.is_complete[name]
            # The id stands in for a path and a fingerprint, which would take reading the video.
            clips.append(clip._replace(path=clip.id, fingerprint=clip.id) if is_counted else clip)
        return replace(table, clips=clips)


def choose_clips(
    config: Config, layout: TableLayout, benchmarks: FullBenchmarks, size: RehearsalSize
) -> list[ChosenClips]:
    """Choose from the first split of each benchmark that the full plan has asked `benchmarks` for.

    Raises:
        InputError: If too few of a benchmark's videos are there.
    """
    tested: set[str] = set()
    for column in layout.columns:
        tested.update(config.benchmarks_of(column.target, "the table"))
    return [
        _choose_from(config, benchmarks, name, size, is_tested=name in tested)
        for name in benchmarks.is_complete
    ]


def _choose_from(
    config: Config, benchmarks: FullBenchmarks, name: str, size: RehearsalSize, is_tested: bool
) -> ChosenClips:
    listed = benchmarks.found(name).clips
    found = [clip for clip in listed if clip.path]
    found = shuffle(found, config.seed)
    dataset = config.datasets[benchmarks.dataset_name(name)]
    unreadable: list[str] = []

    def is_readable(clip: Clip) -> bool:
        """One damaged clip of a few is more than `max_failed`, and would stop the rehearsal."""
        if dataset.store or dataset.synthetic:
            return True
        if len(unreadable) >= MAX_UNREADABLE:
            return False
        try:
            compute_streams(clip, [config.streams()["rgb"]])
        except ClipError as error:
            raise_if_machine_fault(error, clip.path)
            unreadable.append(f"{clip.path} ({error})")
            return False
        return True

    n_training = size.n_training if is_tested else size.n_pretraining
    training = _pick_varied(part(found, 1, TRAIN), n_training, is_readable)
    test_candidates = part(found, 1, TEST) if is_tested else []
    if name == config.roles.pretraining:  # each of its classes must have training clips
        classes = {clip.label for clip in training}
        test_candidates = [clip for clip in test_candidates if clip.label in classes]
    test = _pick_varied(test_candidates, size.n_test, is_readable)

    choice = ChosenClips(
        benchmark=name,
        training=training,
        test=test,
        n_listed=len(listed),
        n_found=len(found),
        is_complete=benchmarks.is_complete[name],
        unreadable=unreadable,
    )
    _check_enough(choice, is_tested)
    return choice


def _pick_varied(clips: list[Clip], count: int, is_readable: Callable[[Clip], bool]) -> list[Clip]:
    """Return up to `count` readable clips, first those that bring the most new attribute values.

    An attacker then has two values of each attribute to tell apart, where a few clips allow it.
    """
    remaining = list(clips)
    chosen: list[Clip] = []
    new_values: set[tuple[str, str]] = set()
    for clip in clips:
        new_values.update(clip.attributes.items())
    while remaining and len(chosen) < count:
        if new_values:
            remaining.sort(key=lambda clip: -len(new_values.intersection(clip.attributes.items())))
        clip = remaining.pop(0)
        if is_readable(clip):
            chosen.append(clip)
        new_values -= set(clip.attributes.items())
    return chosen


def _check_enough(choice: ChosenClips, is_tested: bool) -> None:
    lacks_test = is_tested and not choice.test
    if len(choice.training) >= MIN_TRAINING_CLIPS and not lacks_test:
        return
    needs = f"{MIN_TRAINING_CLIPS} training clips"
    has = str(len(choice.training))
    if is_tested:
        needs += " and a test clip"
        has += f" and {len(choice.test)}"
    damaged = f" These cannot be read: {a_few(choice.unreadable)}." if choice.unreadable else ""
    raise InputError(
        f"{choice.benchmark}: a rehearsal needs {needs} of the first split, and has {has}. Of the "
        f"{choice.n_listed:,} listed clips, {choice.n_found:,} were found.{damaged} Add videos, or "
        "correct `data_root`."
    )
