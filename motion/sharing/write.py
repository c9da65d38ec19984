"""Write an export that has been planned."""

from pathlib import Path

from motion.core.errors import InputError
from motion.sharing.datasheet import datasheet
from motion.sharing.plan import Plan
from motion.store.export import new_export


def check_paths(target: Path, key: Path | None) -> None:
    """Refuse to replace anything, or to put the key where it would leave with the export."""
    for path in filter(None, [target, key]):
        if path.exists():
            raise InputError(f"{path} exists already. Name a new one.")
    if key and key.resolve().is_relative_to(target.resolve()):
        raise InputError("the key must lie outside the exported store")


def write_export(plan: Plan, target: Path) -> None:
    """Write the streams, the tables, the datasheet and any key. `target` appears only when whole.

    Raises:
        InputError: The export would leak, and the user has not accepted that.
    """
    objection = plan.objection()
    if objection:
        raise InputError(f"nothing was exported: {objection}")
    with new_export(target, plan.tables, datasheet(plan)) as partial:
        for copy in plan.copies:
            copy.write(partial, plan.names.ids, anonymous=plan.choice.new_ids)
        if plan.choice.key:
            plan.names.write_key(plan.choice.key)
