"""Make a benchmark's view of a dataset: its classes, attributes, splits and size."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from motion.core.clips import TEST, TRAIN, UNUSED, Clip, part
from motion.core.errors import InputError, a_few
from motion.core.files import digest
from motion.core.settings import suggest
from motion.datasets.annotations import hmdb_film, read_pa_hmdb51, read_stprivacy
from motion.datasets.names import match
from motion.datasets.repositories import in_repository
from motion.datasets.settings import Annotations, Benchmark, Folds
from motion.datasets.spreadsheet import column_name
from motion.datasets.table import Table


def view(table: Table, benchmark: Benchmark, data_root: Path) -> Table:
    if benchmark.classes is not None:
        table = _relabel(table, benchmark.classes)
    if benchmark.annotations:
        table = _annotate(table, benchmark.annotations, data_root)
    if benchmark.folds:
        table = replace(table, clips=make_folds(table, benchmark.folds))
    if benchmark.annotations and benchmark.annotations.format == "pa_hmdb51":
        table = _apart(table, lambda clip: hmdb_film(clip.id))
    if group := benchmark.apart and attribute_named(table, benchmark.apart):
        _require_known(table.clips, group)
        table = _apart(table, lambda clip: clip.attributes[group])
    if benchmark.attributes is not None:
        kept = {group, *(attribute_named(table, name) for name in benchmark.attributes)}
        clips = [
            clip._replace(attributes={k: v for k, v in clip.attributes.items() if k in kept})
            for clip in table.clips
        ]
        table = replace(table, clips=clips)
    if benchmark.per_class:
        table = _subset(table, benchmark.per_class, benchmark.draws)
    table = keep_only(table, benchmark.only)
    for label in (label for pair in benchmark.mirror for label in pair):
        _require_class(table, label)
    return table


def make_folds(table: Table, folds: Folds) -> list[Clip]:
    """Deal whole videos, or whole groups, out to folds: evenly by stratum, by class, and in all."""
    attribute, group = (
        name and attribute_named(table, name) for name in (folds.stratify, folds.group)
    )
    units = units_of(table.clips, *filter(None, [group]))
    firsts = {units[clip.video]: clip for clip in reversed(table.clips)}
    if len(firsts) < folds.count:
        raise InputError(
            f"{len(firsts)} values of {group or 'video'} are too few for {folds.count} folds"
        )
    strata = {
        u: c.attributes.get(attribute, "") if attribute else c.label for u, c in firsts.items()
    }
    classes = {} if group else {unit: clip.label for unit, clip in firsts.items()}
    tested_in = deal(strata, folds.count, folds.seed, classes)
    parts = [
        tuple(TEST if f == k else TRAIN for f in range(folds.count)) for k in range(folds.count)
    ]
    return [clip._replace(splits=parts[tested_in[units[clip.video]]]) for clip in table.clips]


def deal(strata: dict[str, str], count: int, seed: int, classes: dict[str, str]) -> dict[str, int]:
    """Return each unit's fold: evenly by its stratum, by its class if it has one, and in all."""
    dealt: Counter[tuple[object, int]] = Counter()
    folds = {}
    for unit in sorted(strata, key=lambda unit: (strata[unit], digest([seed, unit]))):
        piles = [("stratum", strata[unit]), ("class", classes.get(unit)), "all"]
        folds[unit] = min(range(count), key=lambda f: [dealt[pile, f] for pile in piles])
        dealt.update((pile, folds[unit]) for pile in piles)
    return folds


def check_apart(train: list[Clip], test: list[Clip], group: str) -> None:
    """Stop if a split has a value of `group` on both sides."""
    _require_known([*train, *test], group)
    ours, theirs = ({clip.attributes[group] for clip in side} for side in (train, test))
    if both := sorted(ours & theirs):
        raise InputError(
            f"its split has the {group} {a_few(both)} in both the training and the test clips. "
            "Correct the split, or ask for folds in its place."
        )


def _require_known(clips: list[Clip], group: str) -> None:
    if unknown := [clip.id for clip in clips if group not in clip.attributes]:
        raise InputError(f"{a_few(unknown)} has no {group}, so it could be on both sides of a fold")


def units_of(clips: list[Clip], *groups: str) -> dict[str, str]:
    """Map each video to what it is dealt with. Groups that share a clip or a video are one unit.

    A unit is named after its least value of the first of `groups`.
    """
    joined: dict[tuple[int, str], tuple[int, str]] = {}

    def unit(key: tuple[int, str]) -> tuple[int, str]:
        while key in joined:
            key = joined[key]
        return key

    for number, group in enumerate(groups):
        _require_known(clips, group)
        for clip in clips:
            ends = {unit((number, clip.attributes[group])), unit((len(groups), clip.video))}
            if len(ends) > 1:
                joined[max(ends)] = min(ends)
    return {clip.video: unit((len(groups), clip.video))[1] for clip in clips}


def attribute_named(table: Table, name: str) -> str:
    known = list(table.attributes())
    if column_name(name) not in known:
        hint = suggest(name, known) if known else "It has none."
        raise InputError(f"there is no attribute {name!r}. {hint}")
    return column_name(name)


def _require_class(table: Table, label: str) -> None:
    if label not in table.classes:
        raise InputError(f"there is no class {label!r}. {suggest(label, table.classes[:50])}")


def _relabel(table: Table, classes: dict[str, list[str] | str] | list[str]) -> Table:
    groups = classes if isinstance(classes, dict) else {label: label for label in classes}
    new: dict[str, str] = {}
    for label, members in groups.items():
        for old in [members] if isinstance(members, str) else members:
            _require_class(table, old)
            if new.setdefault(old, label) != label:
                raise InputError(f"the class {old!r} is mapped to both {new[old]!r} and {label!r}")
    clips = [clip._replace(label=new[clip.label]) for clip in table.clips if clip.label in new]
    return replace(table, clips=clips, classes=sorted(groups))


def _annotate(table: Table, annotations: Annotations, data_root: Path) -> Table:
    path = in_repository(annotations.format, data_root / annotations.path)
    if annotations.format == "pa_hmdb51":
        inner = in_repository(annotations.format, path / "PrivacyAttributes")
        path = inner if inner.is_dir() else path
    if not path.exists():
        raise InputError(f"{path} is missing. Put it there, or correct `annotations.path`.")
    values = (read_stprivacy if annotations.format == "stprivacy" else read_pa_hmdb51)(path)
    pairs = match([clip.id for clip in table.clips], values)
    if not pairs:
        raise InputError(f"{path} annotates none of the listed clips")
    clips = [
        c._replace(attributes=values[pairs[c.id]]) if c.id in pairs else c for c in table.clips
    ]
    if annotations.format == "stprivacy":
        left, what = [c.id for c in clips if c.id not in pairs], "clips have no annotation"
        classes = table.classes
    else:
        # Only 515 videos are annotated, so a fold trains on all of them that it does not test.
        clips = [
            clip._replace(splits=tuple(TEST if p == TEST else TRAIN for p in clip.splits))
            for clip in clips
            if clip.id in pairs
        ]
        left, what = sorted(set(values) - set(pairs.values())), "annotations match no listed clip"
        classes = sorted({clip.label for clip in clips})
    note = [f"{len(left):,} {what}: {a_few(left)}"] if left else []
    return Table(clips, classes, (*table.notes, *note))


def _apart(table: Table, group_of: Callable[[Clip], str]) -> Table:
    """Drop from each split the training clips that are in a test clip's group."""
    dropped = set()
    for split in range(table.split_count):
        tested = set(map(group_of, part(table.clips, split + 1, TEST)))
        train = part(table.clips, split + 1, TRAIN)
        dropped |= {(clip.id, split) for clip in train if group_of(clip) in tested}
    return _unused(table, dropped)


def _subset(table: Table, per_class: int, draws: int | None) -> Table:
    """Keep a fixed, shuffled choice of each class's training clips, and all test clips."""
    if draws:
        table = replace(table, clips=[c._replace(splits=c.splits[:1] * draws) for c in table.clips])
    dropped = set()
    for split in range(table.split_count):
        taken, salt = Counter[str](), f"{split}/" if draws and split else ""
        for clip in sorted(part(table.clips, split + 1, TRAIN), key=lambda c: digest(salt + c.id)):
            taken[clip.label] += 1
            if taken[clip.label] > per_class:
                dropped.add((clip.id, split))
    return _unused(table, dropped)


def keep_only(table: Table, names: list[str] | None) -> Table:
    """Keep the named clips and their classes, or all for None. A name may be that of the file."""
    if names is None:
        return table
    pairs = match([clip.id for clip in table.clips], names)
    unknown = sorted(set(names) - set(pairs.values()))
    if unknown:
        raise InputError(f"`only` names clips that are not listed: {a_few(unknown)}")
    clips = [clip for clip in table.clips if clip.id in pairs]
    labels = {clip.label for clip in clips}
    return replace(table, clips=clips, classes=[x for x in table.classes if x in labels])


def _unused(table: Table, dropped: set[tuple[str, int]]) -> Table:
    """`dropped` holds ids, each with a split's place."""
    clips = [
        c._replace(
            splits=tuple(UNUSED if (c.id, n) in dropped else p for n, p in enumerate(c.splits))
        )
        for c in table.clips
    ]
    return replace(table, clips=clips)
