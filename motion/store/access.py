from motion.store.reading.files import Location as Location  # noqa  # fmt: skip  # MOVED
from motion.store.reading.files import StoreFiles as StoreFiles  # noqa  # fmt: skip  # MOVED
from motion.store.reading.files import MissingError as MissingError  # noqa  # fmt: skip  # MOVED
