"""The secret that keys the random draws of protection. It never leaves with an export."""

import secrets
from pathlib import Path

from motion.files import atomic
from motion.store.manifest import WORK
from motion.store.metadata import lock

SECRET = f"{WORK}/secret"
SECRET_BYTES = 32


def store_secret(store: Path) -> bytes:
    """Return a store's secret. The first call draws it, into a file that only its owner reads."""
    path = store / SECRET
    if not path.exists():
        with lock(store):
            if not path.exists():
                with atomic(path, mode=0o600) as partial:
                    partial.write_bytes(secrets.token_bytes(SECRET_BYTES))
    return path.read_bytes()
