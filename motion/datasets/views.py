from motion.datasets.benchmarks.folds import assign_folds as deal  # noqa  # fmt: skip  # MOVED
from motion.datasets.benchmarks.folds import check_apart  # noqa  # fmt: skip  # MOVED
from motion.datasets.benchmarks.folds import fold_units as units_of  # noqa  # fmt: skip  # MOVED
