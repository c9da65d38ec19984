from motion.sharing.options import ExportOptions as Choice  # noqa  # fmt: skip  # MOVED
