"""Settle all that an export will hold, and attack it, before anything is written."""

from dataclasses import dataclass

from motion.core.errors import InputError
from motion.datasets.people import person_columns
from motion.sharing.attack import Finding, Untested, attack
from motion.sharing.choice import Choice
from motion.sharing.names import Names
from motion.sharing.source import Source
from motion.sharing.streams import Copy, ProtectedCopy, chosen_copies
from motion.store.access import Location
from motion.store.manifest import SideTable

MOST_STRENGTH = 3


@dataclass(frozen=True)
class Plan:
    """An export that is ready to be written.

    Attributes:
        ids: The clips that leave with their motion, by their ids in the store.
        without_motion: How many more were chosen, but are in none of the streams.
        tables: The export's own, by view.
        results: The attack on each column that may say who is in a clip. The gravest is first.
    """

    source: Source
    choice: Choice
    copies: list[Copy]
    ids: set[str]
    without_motion: int
    names: Names
    tables: dict[str, SideTable]
    results: list[Finding | Untested]

    @property
    def leaks(self) -> list[Finding]:
        return [x for x in self.results if isinstance(x, Finding) and x.names_people]

    @property
    def unkeyed(self) -> set[str]:
        """The protected clips that anyone with their video can compute."""
        return {name for copy in self.copies for name in copy.unkeyed(self.ids)}

    def objection(self) -> str | None:
        """Return why this must not be written, and what the user can do, if there is a reason."""
        choice = self.choice
        if choice.accept_leakage:
            return None
        # An export with the old ids and the people's names hides nobody, and does not claim to.
        hidden = [x for x in self.leaks if choice.new_ids or not choice.leaves_unchanged(x.column)]
        reasons = [self._named(hidden[0])] if hidden else []
        if self.unkeyed and not choice.as_is:
            reasons.append(
                f"{len(self.unkeyed):,} clip(s) were protected without a secret, by an earlier "
                "release, so anyone who has one's video can compute its exact row. Extract the "
                "videos into a new store, or pass --accept-leakage."
            )
        return "\nBesides, ".join(reasons) or None

    def _named(self, leak: Finding) -> str:
        copy = self.copies[0]
        if self.choice.as_is:
            stronger = "leave --as-is out, for protected flow, and raise its --strength if need be"
        elif copy.strength == MOST_STRENGTH:
            stronger = f"more strength is not to be had: {MOST_STRENGTH} is the most"
        else:
            stronger = f"raise --strength from {copy.strength:g}, up to {MOST_STRENGTH}"
            if not isinstance(copy, ProtectedCopy):
                stronger += " (a store with only protected flow must be extracted again)"
            stronger += ", which costs accuracy and may not be enough"
        return (
            f"this motion names people. An attack on it got the {leak.column!r} right in "
            f"{leak.accuracy:.0%} of clips, where chance is {leak.chance:.0%} "
            f"(p = {leak.p_value:.3f}). The choices are:\n"
            f"  - {stronger};\n"
            "  - share the model alone, which `motion study` trains, and keep the motion;\n"
            "  - pass --accept-leakage, if the people's consent covers it. The datasheet says so."
        )


def plan_export(location: Location, choice: Choice, *, dry_run: bool = False) -> Plan:
    """Read a store, choose what leaves it, and attack that. A dry run leaves the store alone."""
    source = Source(location)
    chosen = source.chosen_ids(choice)
    copies = chosen_copies(source, choice, dry_run)
    ids = {name for name in chosen if any(name in copy.reader.rows for copy in copies)}
    if not ids:
        raise InputError("that leaves no clip to export")
    # A public dataset's lists stay whole. Any other row with no motion could only tell of people.
    listed = ids if choice.new_ids else chosen
    names = Names([source.clips[name] for name in sorted(listed)], choice)
    clips = [source.clips[name] for name in sorted(ids)]
    results = [attack(copies, clips, column) for column in _person_columns(source, choice)]
    results.sort(key=lambda result: result.p_value if isinstance(result, Finding) else 2)
    return Plan(
        source=source,
        choice=choice,
        copies=copies,
        ids=ids,
        without_motion=len(chosen - ids),
        names=names,
        tables=names.tables(source.chosen_tables(choice)),
        results=results or [Untested(None, "no column of the store says who is in each clip")],
    )


def _person_columns(source: Source, choice: Choice) -> list[str]:
    """Whatever its heading, a study's group or a column with pseudonyms may stand for people."""
    if choice.person:
        return [choice.person]
    columns = person_columns(source.columns) or source.study_groups()
    return list(dict.fromkeys([*columns, *choice.pseudonymise]))
