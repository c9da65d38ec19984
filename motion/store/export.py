from motion.store.writing.export import new_export as new_export  # noqa  # fmt: skip  # MOVED
