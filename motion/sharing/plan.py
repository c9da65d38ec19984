"""Settle all that an export will hold, and attack it, before anything is written."""

import math
from dataclasses import dataclass

from motion.core.errors import InputError
from motion.datasets.tables.people import person_columns
from motion.sharing.attack import AttackResult, Untested, attack_export
from motion.sharing.names import ExportNames
from motion.sharing.options import ExportOptions
from motion.sharing.source import SourceStore
from motion.sharing.streams import ProtectedCopy, StreamCopy, choose_copies
from motion.store.format.tables import SideTable
from motion.store.reading.files import Location

MAX_STRENGTH = 3


@dataclass(frozen=True)
class ExportPlan:
    """An export that is ready to be written.

    Attributes:
        source: The store that it comes from.
        options: What the user asked for.
        copies: The streams that leave.
        ids: The clips that leave with their motion, by their ids in the store.
        n_without_motion: How many more were chosen, but are in none of the streams.
        names: What the clips and their values are called in the export.
        tables: The export's own, by view.
        results: The attack on each column that may say who is in a clip. The gravest is first.
    """

    source: SourceStore
    options: ExportOptions
    copies: list[StreamCopy]
    ids: set[str]
    n_without_motion: int
    names: ExportNames
    tables: dict[str, SideTable]
    results: list[AttackResult | Untested]

    @property
    def leaks(self) -> list[AttackResult]:
        """The attacks that named people."""
        tested = [result for result in self.results if isinstance(result, AttackResult)]
        return [result for result in tested if result.names_people]

    @property
    def unkeyed_ids(self) -> set[str]:
        """The clips protected with no secret, which anyone with their video can compute."""
        unkeyed = set()
        for copy in self.copies:
            unkeyed |= copy.unkeyed_among(self.ids)
        return unkeyed

    def objection(self) -> str | None:
        """Return why this must not be written, and what the user can do, if there is a reason."""
        if self.options.accept_leakage:
            return None
        reasons = []
        leaks = [leak for leak in self.leaks if self._sets_out_to_hide(leak.column)]
        if leaks:
            reasons.append(self._explain_leak(leaks[0]))
        n_unkeyed = len(self.unkeyed_ids)
        if n_unkeyed > 0 and not self.options.as_is:
            reasons.append(
                f"{n_unkeyed:,} clip(s) were protected without a secret, by an earlier "
                "release, so anyone who has one's video can compute its exact row. Extract the "
                "videos into a new store, or pass --accept-leakage."
            )
        return "\nBesides, ".join(reasons) if reasons else None

    def _sets_out_to_hide(self, column: str) -> bool:
        """Tell whether it claims to hide people. One with the old ids and their names does not."""
        return self.options.new_ids or not self.options.leaves_unchanged(column)

    def _explain_leak(self, leak: AttackResult) -> str:
        return (
            f"this motion names people. An attack on it got the {leak.column!r} right in "
            f"{leak.accuracy:.0%} of clips, where chance is {leak.chance:.0%} "
            f"(p = {leak.p_value:.3f}). The choices are:\n"
            f"  - {self._advise_on_strength()};\n"
            "  - share the model alone, which `motion study` trains, and keep the motion;\n"
            "  - pass --accept-leakage, if the people's consent covers it. The datasheet says so."
        )

    def _advise_on_strength(self) -> str:
        if self.options.as_is:
            return "leave --as-is out, for protected flow, and raise its --strength if need be"
        (copy,) = self.copies
        if copy.strength == MAX_STRENGTH:
            return f"more strength is not to be had: {MAX_STRENGTH} is the most"
        advice = f"raise --strength from {copy.strength:g}, up to {MAX_STRENGTH}"
        if not isinstance(copy, ProtectedCopy):
            advice += " (a store with only protected flow must be extracted again)"
        return f"{advice}, which costs accuracy and may not be enough"


def plan_export(location: Location, options: ExportOptions, *, dry_run: bool = False) -> ExportPlan:
    """Read a store, choose what leaves it, and attack that.

    Args:
        location: The store's folder or address.
        options: What the user asked for.
        dry_run: Leaves the store alone, even where it has no secret yet.

    Raises:
        InputError: The options name what the store has not, or leave no clip that may go.
    """
    source = SourceStore(location)
    chosen = source.choose_ids(options)
    copies = choose_copies(source, options, dry_run=dry_run)
    ids = {clip_id for clip_id in chosen if any(clip_id in copy.reader.rows for copy in copies)}
    if not ids:
        raise InputError("that leaves no clip to export")
    # A public dataset's lists stay whole. Any other row with no motion could only tell of people.
    listed = ids if options.new_ids else chosen
    names = ExportNames([source.clips[clip_id] for clip_id in sorted(listed)], options)

    clips = [source.clips[clip_id] for clip_id in sorted(ids)]
    results = [attack_export(copies, clips, column) for column in _person_columns(source, options)]
    if not results:
        results = [Untested(None, "no column of the store says who is in each clip")]
    return ExportPlan(
        source=source,
        options=options,
        copies=copies,
        ids=ids,
        n_without_motion=len(chosen - ids),
        names=names,
        tables=names.rename_tables(source.choose_tables(options)),
        results=sorted(results, key=_p_value_or_last),
    )


def _person_columns(source: SourceStore, options: ExportOptions) -> list[str]:
    """Return the columns to attack.

    Whatever its heading, a study's group or a column with pseudonyms may stand for people.
    """
    if options.person:
        return [options.person]
    columns = person_columns(source.columns) or source.study_groups()
    return list(dict.fromkeys([*columns, *options.pseudonymise]))


def _p_value_or_last(result: AttackResult | Untested) -> float:
    return result.p_value if isinstance(result, AttackResult) else math.inf
