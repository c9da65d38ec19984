from motion.store.format.tables import side_table as side_table  # noqa  # fmt: skip  # MOVED
