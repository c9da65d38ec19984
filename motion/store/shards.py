from motion.store.format.shards import compress as compress  # noqa  # fmt: skip  # MOVED
from motion.store.format.shards import decompress as decompress  # noqa  # fmt: skip  # MOVED
