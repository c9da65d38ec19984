from motion.datasets.tables.people import person_column  # noqa  # fmt: skip  # MOVED
from motion.datasets.tables.people import person_columns  # noqa  # fmt: skip  # MOVED
