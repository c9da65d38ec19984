from motion.store.format.paths import CHECKSUMS as CHECKSUMS  # noqa  # fmt: skip  # MOVED
from motion.store.records.checksums import VideoVersion as Version  # noqa  # fmt: skip  # MOVED
from motion.store.records.checksums import VideoVersions as Versions  # noqa  # fmt: skip  # MOVED
from motion.store.writing.checksums import record_checksums as record_checksums  # noqa  # fmt: skip  # MOVED
