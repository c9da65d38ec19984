from motion.store.format.paths import SECRET as SECRET  # noqa  # fmt: skip  # MOVED
from motion.store.writing.secret import store_secret as store_secret  # noqa  # fmt: skip  # MOVED
from motion.store.writing.secret import export_secret as export_secret  # noqa  # fmt: skip  # MOVED
