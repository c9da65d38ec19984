from motion.datasets.tables.spreadsheet import column_name  # noqa  # fmt: skip  # MOVED
