"""What an export is asked for. With nothing asked, it gives away the least."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from motion.core.errors import InputError, a_few


@dataclass(frozen=True)
class ExportOptions:
    """The options of `motion export`.

    Attributes:
        ids: Only these clips leave. With None, any may.
        labels: Only clips of these classes leave, if there are any.
        view: Only this view's clips and table leave.
        as_is: The streams, ids and columns leave unchanged, as a public dataset's may.
        recipe: Only this recipe's motion leaves.
        flow_only: With `as_is`, the MHI is left out.
        protect: Asks for protected flow, which is the default.
        strength: That of the protection. With None, it is the default or the store's own.
        replace_ids: With `as_is`, the clips still get random ids.
        keep: Columns that leave with their own values.
        drop: With `as_is`, columns that are left out.
        pseudonymise: Columns that leave with a random name for each value.
        key: The file in which to note the old ids and values.
        person: The column that says who is in each clip. With None, it is found by its heading.
        accept_leakage: The export goes on though its attack names people.

    Raises:
        InputError: Two options contradict one another.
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
    key: Path | None = None
    person: str | None = None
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
        """Whether the clips leave under random ids."""
        return self.replace_ids or not self.as_is

    @property
    def named_columns(self) -> set[str]:
        """The columns that any option names."""
        columns = {*self.keep, *self.drop, *self.pseudonymise}
        if self.person:
            columns.add(self.person)
        return columns

    def leaves_unchanged(self, column: str) -> bool:
        """Tell whether a column is exported with its own values."""
        if self.as_is:
            return column not in self.drop and column not in self.pseudonymise
        return column in self.keep
