from motion.datasets.formats.synthetic import synthetic_table as catalogue  # noqa  # fmt: skip  # MOVED
from motion.synthetic.clips import Synthetic  # noqa  # fmt: skip  # MOVED
