from motion.datasets.footage.identity import cached_checksum  # noqa  # fmt: skip  # MOVED
from motion.datasets.footage.identity import with_fingerprints  # noqa  # fmt: skip  # MOVED
