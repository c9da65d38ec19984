from motion.datasets.benchmarks.selection import Selection  # noqa  # fmt: skip  # MOVED
from motion.datasets.benchmarks.selection import batches  # noqa  # fmt: skip  # MOVED
