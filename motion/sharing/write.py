"""Write an export that has been planned."""

from pathlib import Path

from motion.core.errors import InputError
from motion.sharing.datasheet import compose_datasheet
from motion.sharing.plan import ExportPlan
from motion.store.writing.export import new_export


def check_paths(target: Path, key: Path | None) -> None:
    """Refuse to replace anything, or to put the key where it would leave with the export."""
    for path in (target, key):
        if path and path.exists():
            raise InputError(f"{path} exists already. Name a new one.")
    if key and key.resolve().is_relative_to(target.resolve()):
        raise InputError("the key must lie outside the exported store")


def write_export(plan: ExportPlan, target: Path) -> str:
    """Write the streams, the tables, the datasheet and any key. `target` appears only when whole.

    Returns:
        The text of the datasheet.

    Raises:
        InputError: The export would leak, and the user has not accepted that.
    """
    objection = plan.objection()
    if objection:
        raise InputError(f"nothing was exported: {objection}")
    datasheet = compose_datasheet(plan)
    with new_export(target, plan.tables, datasheet) as partial:
        for copy in plan.copies:
            copy.write(partial, plan.names.ids, anonymous=plan.options.new_ids)
        if plan.options.key:
            plan.names.write_key(plan.options.key)
    return datasheet
