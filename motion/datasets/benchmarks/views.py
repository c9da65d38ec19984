"""Make a benchmark's view of a dataset: its classes, attributes, splits and size."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from motion.core.clips import TEST, TRAIN, UNUSED, Clip, part
from motion.core.errors import InputError, a_few
from motion.core.files import digest
from motion.core.settings import suggest
from motion.datasets.benchmarks.attributes import find_attribute, require_group
from motion.datasets.benchmarks.folds import make_folds
from motion.datasets.names import match
from motion.datasets.privacy_labels import PRIVACY_LABELS, hmdb_film
from motion.datasets.settings import Benchmark
from motion.datasets.table import ClipTable

_SUGGESTED_CLASSES = 50  # a message offers no more


def make_view(table: ClipTable, benchmark: Benchmark, data_root: Path) -> ClipTable:
    """Apply a benchmark's settings to a table.

    Args:
        table: The clips of its dataset, or of its own `lists`.
        benchmark: Its settings.
        data_root: The folder that its privacy labels are under.
    """
    if benchmark.classes is not None:
        table = _relabel(table, benchmark.classes)
    privacy_labels = None
    if benchmark.annotations:
        privacy_labels = PRIVACY_LABELS[benchmark.annotations.format]
        table = privacy_labels.join(table, data_root / benchmark.annotations.path)
    if benchmark.folds:
        table = replace(table, clips=make_folds(table, benchmark.folds))
    if privacy_labels and privacy_labels.keeps_films_apart:
        table = _keep_groups_apart(table, lambda clip: hmdb_film(clip.id))
    kept_attributes = set()
    if benchmark.apart:
        group = find_attribute(table, benchmark.apart)
        require_group(table.clips, group)
        table = _keep_groups_apart(table, lambda clip: clip.attributes[group])
        kept_attributes.add(group)
    if benchmark.attributes is not None:
        kept_attributes.update(find_attribute(table, name) for name in benchmark.attributes)
        table = _keep_attributes(table, kept_attributes)
    if benchmark.per_class:
        table = _limit_training_clips(table, benchmark.per_class, benchmark.draws)
    table = keep_only(table, benchmark.only)
    for left, right in benchmark.mirror:
        _require_class(table, left)
        _require_class(table, right)
    return table


def keep_only(table: ClipTable, names: list[str] | None) -> ClipTable:
    """Keep some clips and their classes.

    Args:
        table: The clips to choose from.
        names: The ids of the clips to keep, or the names of their files. None keeps all.
    """
    if names is None:
        return table
    name_by_id = match([clip.id for clip in table.clips], names)
    unknown = sorted(set(names) - set(name_by_id.values()))
    if unknown:
        raise InputError(f"`only` names clips that are not listed: {a_few(unknown)}")
    clips = [clip for clip in table.clips if clip.id in name_by_id]
    labels = {clip.label for clip in clips}
    classes = [label for label in table.classes if label in labels]
    return replace(table, clips=clips, classes=classes)


def _require_class(table: ClipTable, label: str) -> None:
    if label not in table.classes:
        hint = suggest(label, table.classes[:_SUGGESTED_CLASSES])
        raise InputError(f"there is no class {label!r}. {hint}")


def _relabel(table: ClipTable, classes: dict[str, list[str] | str] | list[str]) -> ClipTable:
    """Keep the clips of a benchmark's `classes`, under their new names."""
    if isinstance(classes, list):
        classes = {label: label for label in classes}
    new_labels: dict[str, str] = {}
    for new, members in classes.items():
        old_labels = [members] if isinstance(members, str) else members
        for old in old_labels:
            _require_class(table, old)
            first = new_labels.setdefault(old, new)
            if first != new:
                raise InputError(f"the class {old!r} is mapped to both {first!r} and {new!r}")
    kept = [clip for clip in table.clips if clip.label in new_labels]
    clips = [clip._replace(label=new_labels[clip.label]) for clip in kept]
    return replace(table, clips=clips, classes=sorted(classes))


def _keep_attributes(table: ClipTable, kept: set[str]) -> ClipTable:
    clips = [clip.only(name for name in clip.attributes if name in kept) for clip in table.clips]
    return replace(table, clips=clips)


def _keep_groups_apart(table: ClipTable, find_group: Callable[[Clip], str]) -> ClipTable:
    """Drop from each split the training clips that are in a test clip's group."""
    dropped = {}
    for split in range(1, table.split_count + 1):
        tested_groups = set(map(find_group, part(table.clips, split, TEST)))
        train = part(table.clips, split, TRAIN)
        dropped[split] = {clip.id for clip in train if find_group(clip) in tested_groups}
    return _mark_unused(table, dropped)


def _limit_training_clips(table: ClipTable, per_class: int, draws: int | None) -> ClipTable:
    """Keep a fixed, shuffled choice of each class's training clips, and all test clips.

    With `draws`, the splits become so many copies of the first, each with another choice.
    """
    if draws:
        copies = [clip._replace(splits=clip.splits[:1] * draws) for clip in table.clips]
        table = replace(table, clips=copies)
    dropped = {}
    for split in range(1, table.split_count + 1):
        # The first draw is the choice that the benchmark has without `draws`.
        salt = f"{split - 1}/" if draws and split > 1 else ""
        train = part(table.clips, split, TRAIN)
        n_seen: Counter[str] = Counter()
        surplus = set()
        for clip in sorted(train, key=lambda clip: digest(salt + clip.id)):
            n_seen[clip.label] += 1
            if n_seen[clip.label] > per_class:
                surplus.add(clip.id)
        dropped[split] = surplus
    return _mark_unused(table, dropped)


def _mark_unused(table: ClipTable, dropped: dict[int, set[str]]) -> ClipTable:
    """Take clips out of splits. `dropped` has their ids, by the split's number."""
    clips = []
    for clip in table.clips:
        splits = tuple(
            UNUSED if clip.id in dropped.get(split, ()) else side
            for split, side in enumerate(clip.splits, 1)
        )
        clips.append(clip._replace(splits=splits))
    return replace(table, clips=clips)
