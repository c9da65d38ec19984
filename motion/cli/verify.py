"""`motion verify`: check that a store is whole."""

from pathlib import Path

from motion.cli.options import StoreArgument
from motion.core.addresses import censor
from motion.core.errors import InputError
from motion.core.interrupts import interrupts_held

EXAMPLES = ["motion verify lab.zarr"]


def verify(store: StoreArgument) -> None:
    """Check that no motion in a store is missing or damaged."""
    with interrupts_held():
        from motion.store.maintenance.verify import find_faults
        from motion.store.records.journal import unsealed_streams

    n_faults = 0
    for fault in find_faults(store):
        print(fault)
        n_faults += 1
    if n_faults:
        raise InputError(
            f"{store} has {n_faults:,} fault(s). Pull or extract again to repair them."
        )
    is_local = "://" not in store
    if is_local and unsealed_streams(Path(store).expanduser()):
        print("note: an extraction has not finished. Its clips are no part of the store yet.")
    print(f"{censor(store)} is whole")
