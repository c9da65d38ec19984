"""Check that the disks have room for what a run writes."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from motion.core.layout import CACHE, RESULTS
from workflow.doctor.findings import Finding, Findings

SPARE_BYTES = 5 * 10**9  # for weights, features and runs


def output_folders() -> list[Path]:
    """Return one existing folder on each disk that the workflow writes to."""
    folders = [_nearest_existing(CACHE), _nearest_existing(RESULTS)]
    by_disk = {folder.stat().st_dev: folder for folder in folders}
    return list(by_disk.values())


def check_disk(folders: list[Path], new_bytes: Mapping[Path, float]) -> Findings:
    """Hold each disk's free space against what the run adds there.

    Args:
        folders: One on each disk.
        new_bytes: How much each store will grow.
    """
    for folder in folders:
        disk = folder.stat().st_dev
        for_stores = sum(
            size
            for store, size in new_bytes.items()
            if _nearest_existing(store).stat().st_dev == disk
        )
        needed = for_stores + SPARE_BYTES
        free = shutil.disk_usage(folder).free
        text = f"{folder} has {free / 1e9:,.0f} GB free, and needs about {needed / 1e9:,.0f}"
        remedy = "Link results/ and cache/ to a larger disk."
        if free < for_stores:
            yield Finding("problem", f"{text}. {remedy}")
        elif free < needed:
            yield Finding("warning", f"{text}. {remedy}")
        else:
            yield Finding("ok", f"{text}. A quota may allow less.")


def _nearest_existing(path: Path) -> Path:
    """Return a folder, or else the closest one above it that exists."""
    path = path.resolve()
    return next(folder for folder in (path, *path.parents) if folder.exists())
