from tests.motion.datasets.samples import HEADER  # noqa  # fmt: skip  # MOVED
from tests.motion.datasets.samples import REPLACEMENTS  # noqa  # fmt: skip  # MOVED
