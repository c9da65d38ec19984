from motion.datasets.footage.deleted import deletion_notes  # noqa  # fmt: skip  # MOVED
from motion.datasets.footage.deleted import find_renamed as renamed  # noqa  # fmt: skip  # MOVED
from motion.datasets.footage.deleted import with_stored_motion  # noqa  # fmt: skip  # MOVED
