from motion.store.maintenance.verify import find_faults as faults  # noqa  # fmt: skip  # MOVED
from motion.store.records.journal import unsealed_streams as unsealed_streams  # noqa  # fmt: skip  # MOVED
