from motion.store.maintenance.repair import repair_stream as set_damaged_aside  # noqa  # fmt: skip  # MOVED
from motion.store.maintenance.repair import repair_store as repair_all  # noqa  # fmt: skip  # MOVED
