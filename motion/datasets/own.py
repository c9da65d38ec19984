from motion.datasets.tables.spellings import check_spellings  # noqa  # fmt: skip  # MOVED
