from motion.store.writing.writer import StreamWriter as StreamWriter  # noqa  # fmt: skip  # MOVED
from motion.store.writing.sealing import seal as seal  # noqa  # fmt: skip  # MOVED
from motion.store.records.journal import read_state as read_state  # noqa  # fmt: skip  # MOVED
