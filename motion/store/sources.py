from motion.store.format.paths import SOURCES as SOURCES  # noqa  # fmt: skip  # MOVED
from motion.store.records.sources import SourceLocation as Place  # noqa  # fmt: skip  # MOVED
from motion.store.records.sources import SourceRegistry as Sources  # noqa  # fmt: skip  # MOVED
