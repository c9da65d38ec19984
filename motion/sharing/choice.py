"""What an export is asked for. With nothing asked, it gives away the least."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from motion.core.errors import InputError, a_few


@dataclass(frozen=True)
class Choice:
    """The options of `motion export`. Those that contradict one another are refused.

    Each of `ids`, `labels` and `view` that is given narrows the clips.
    """

    ids: Collection[str] | None = None
    labels: Collection[str] = ()
    view: str | None = None
    as_is: bool = False
    recipe: str | None = None
    flow_only: bool = False
    protect: bool = False
    strength: float | None = None
    replace_ids: bool = False
    keep: Collection[str] = ()
    drop: Collection[str] = ()
    pseudonymise: Collection[str] = ()
    key: Path | None = None  # where to note the old ids and values
    person: str | None = None  # the column that says who is in each clip
    accept_leakage: bool = False

    def __post_init__(self) -> None:
        if self.as_is and (self.protect or self.strength is not None):
            option = "--protect" if self.protect else "--strength"
            raise InputError(
                f"--as-is leaves the motion unchanged, and {option} changes it. Leave one out."
            )
        if self.as_is and self.keep:
            raise InputError(
                "--as-is keeps every column, and --keep only those that it names. Leave one out."
            )
        if self.key and not (self.new_ids or self.pseudonymise):
            raise InputError("with --as-is, --key goes with --replace-ids or --pseudonymise")
        columns = {"--keep": self.keep, "--drop": self.drop, "--pseudonymise": self.pseudonymise}
        for first, second in combinations(columns, 2):
            both = sorted(set(columns[first]) & set(columns[second]))
            if both:
                raise InputError(f"{first} and {second} both name {a_few(both)}. Choose one.")

    @property
    def new_ids(self) -> bool:
        return self.replace_ids or not self.as_is

    @property
    def named_columns(self) -> set[str]:
        return {*self.keep, *self.drop, *self.pseudonymise, *filter(None, [self.person])}

    def leaves_unchanged(self, column: str) -> bool:
        """Tell whether a column is exported with its own values."""
        if self.as_is:
            return column not in self.drop and column not in self.pseudonymise
        return column in self.keep
