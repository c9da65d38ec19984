"""The secret that keys the random draws of protection. It never leaves with an export or a pull.

A store keeps its own. One that cannot be written to gets a derived secret, which follows from its
location and from a secret in the user's data folder. That becomes its own at the first chance.
"""

import hmac
import os
import secrets
from pathlib import Path
from urllib.parse import unquote, urlsplit

from filelock import FileLock
from platformdirs import user_data_path

from motion.core.errors import InputError
from motion.core.files import atomic
from motion.core.messages import log
from motion.store.format.paths import SECRET, WORK
from motion.store.reading.files import Location, StoreFiles
from motion.store.writing.locks import lock

SECRET_BYTES = 32


def store_secret(store: Path) -> bytes:
    """Return a store's secret. The first call draws it, into a file that only its owner reads."""
    path = store / SECRET
    if not path.exists():
        with lock(store):
            if not path.exists():  # another process may have drawn it while we waited
                _write_secret(path, _first_secret(store))
    return _read_secret(path)


def export_secret(source: Location, *, dry_run: bool = False) -> bytes:
    """Return the secret for an export of a store, wherever that lies.

    A dry run leaves the store alone, and gets the secret that the real export will.
    """
    if not StoreFiles(source).remote:
        store = Path(source).expanduser()
        if (store / SECRET).exists():
            return store_secret(store)
        folder = store / WORK if (store / WORK).exists() else store
        if os.access(folder, os.W_OK):
            return _derive_secret(store) if dry_run else store_secret(store)
    log.info(
        f"note: this store cannot keep a secret, so {_user_secret_path()} keys its protection. "
        "Keep that file, for later exports to give the same version of each clip."
    )
    return _derive_secret(source)


def _first_secret(store: Path) -> bytes:
    """Return the secret that earlier exports may have used. With no user's secret, none has."""
    if os.path.exists(_user_secret_path()):  # `Path.exists` would raise in a home that is closed
        return _derive_secret(store)
    return secrets.token_bytes(SECRET_BYTES)


def _derive_secret(source: Location) -> bytes:
    path = _user_secret_path()
    if not path.exists():
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                _write_secret(path, secrets.token_bytes(SECRET_BYTES))
    return hmac.digest(_read_secret(path), os.fsencode(_canonical_location(source)), "sha256")


def _canonical_location(source: Location) -> str:
    """Return where a store lies. A new password or token does not make it another store."""
    if not StoreFiles(source).remote:
        return str(Path(source).expanduser().resolve())
    address = urlsplit(os.fspath(source))
    _, _, host = address.netloc.rpartition("@")
    return host.lower() + unquote(address.path).rstrip("/")


def _user_secret_path() -> Path:
    return user_data_path("motionlab") / "secret"


def _write_secret(path: Path, secret: bytes) -> None:
    with atomic(path, mode=0o600) as partial:
        partial.write_bytes(secret)


def _read_secret(path: Path) -> bytes:
    try:
        secret = path.read_bytes()
    except PermissionError:
        raise InputError(
            f"{path} is another user's, and any other secret would make a second version of each "
            "protected clip. Ask them to run this command, or to let you read that file."
        ) from None
    if len(secret) != SECRET_BYTES:
        raise InputError(
            f"{path} is damaged. Restore it. Deleting it may give each clip a second version."
        )
    return secret
