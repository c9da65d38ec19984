"""Choose the group: the attribute whose values no fold may both train on and test."""

from functools import cache

from motion.core.errors import InputError
from motion.datasets.benchmarks.catalogue import Benchmarks
from motion.datasets.benchmarks.folds import check_apart, fold_units
from motion.datasets.tables.people import person_column
from motion.datasets.tables.spreadsheet import column_name

NO_GROUP = "none"  # as a `group`, it lets one person be on both sides


@cache
def people_column(benchmarks: Benchmarks, benchmark: str) -> str | None:
    """Return the column that says who is in each of a benchmark's clips, if it has one."""
    return person_column(benchmarks.listed(benchmark).attributes())


def named_group(benchmarks: Benchmarks, benchmark: str, requested: str | None) -> str | None:
    """Return the attribute that was `requested`, or else the one that the benchmark keeps apart."""
    if requested and column_name(requested) != NO_GROUP:
        return benchmarks.attributes(benchmark, requested)[0]
    return benchmarks.apart(benchmark)


@cache
def default_group(benchmarks: Benchmarks, benchmark: str, own_split: bool) -> str | None:
    """Return the column of people, which is kept apart where no group is named.

    Args:
        own_split: Whether the benchmark's own split is used, and not folds.

    Returns:
        None if there is no such column, or if all clips show one person.

    Raises:
        InputError: if a clip's person is unknown, if no two people are filmed apart, or if the
            benchmark's own split is used and has a person on both sides.
    """
    person = people_column(benchmarks, benchmark)
    clips = benchmarks.used(benchmark).listed
    if not person or len({clip.attributes.get(person) for clip in clips}) < 2:
        return None

    sides = benchmarks.listed_split(benchmark, 1, None) if own_split else []
    try:
        if sides:
            train, test = sides
            check_apart(train.listed, test.listed, person)
        if len(set(fold_units(clips, person).values())) < 2:
            raise InputError("its people all share videos, so no fold could keep them apart")
    except InputError as error:
        cause = str(error).rstrip(".")
        raise InputError(
            f"{cause}. People are kept apart by the column {person}. To test on people who were "
            "trained on, give `--group none`, or `group: none` in config."
        ) from None
    return person
