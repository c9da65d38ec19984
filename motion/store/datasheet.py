from motion.store.format.paths import DATASHEET as DATASHEET  # noqa  # fmt: skip  # MOVED
from motion.store.reading.metadata import read_datasheet as read_datasheet  # noqa  # fmt: skip  # MOVED
