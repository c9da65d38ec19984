"""The demo's generated footage."""

from pathlib import Path

from motion.core.errors import InputError
from motion.datasets.formats.base import Format
from motion.datasets.table import ClipTable
from motion.store.records.inventory import Inventory
from motion.synthetic.clips import Synthetic, list_clips


class GeneratedFootage(Format):
    """A dataset that is known by its `synthetic` settings. It has no files until it is rendered."""

    name = "synthetic"
    is_generated = True

    def read(self, inventory: Inventory | None = None) -> ClipTable:
        if self.synthetic is None:
            raise InputError(
                "`format: synthetic` is for a dataset, and not for a benchmark's lists"
            )
        return synthetic_table(self.synthetic, self.videos)


def synthetic_table(settings: Synthetic, folder: Path) -> ClipTable:
    """Return the table of a generated dataset whose videos are to be rendered into `folder`."""
    return ClipTable.from_clips(list_clips(settings, folder))
