from tests.motion.datasets.helpers import write  # noqa  # fmt: skip  # MOVED
