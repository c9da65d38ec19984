from motion.store.records.erased import FootageSet as Stretches  # noqa  # fmt: skip  # MOVED
from motion.store.records.erased import erased_among as erased_among  # noqa  # fmt: skip  # MOVED
from motion.store.records.erased import refuse_erased as refuse_erased  # noqa  # fmt: skip  # MOVED
