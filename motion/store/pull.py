from motion.store.maintenance.pull import pull as pull  # noqa  # fmt: skip  # MOVED
