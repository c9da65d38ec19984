from motion.store.records.inventory import Inventory as Holdings  # noqa  # fmt: skip  # MOVED
