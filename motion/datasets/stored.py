from motion.datasets.formats.store import stored_table  # noqa  # fmt: skip  # MOVED
