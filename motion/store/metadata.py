from motion.store.writing.locks import lock as lock  # noqa  # fmt: skip  # MOVED
from motion.store.writing.publish import publish_table as publish_table  # noqa  # fmt: skip  # MOVED
