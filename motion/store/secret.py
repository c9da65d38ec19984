"""The secret that keys the random draws of protection. It never leaves with an export or a pull.

A store keeps its own. One that cannot be written to gets a stand-in, which follows from its place
and from a secret in the user's data folder. The stand-in becomes its own at the first chance.
"""

import hmac
import os
import secrets
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

from filelock import FileLock
from platformdirs import user_data_path

from motion.core.errors import InputError
from motion.core.files import atomic
from motion.store.access import Location, StoreFiles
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
                # Where the user has no secret, no stand-in has been used.
                is_known = os.path.exists(_user_secret_path())
                _write(path, _stand_in(store) if is_known else secrets.token_bytes(SECRET_BYTES))
    return _read(path)


def export_secret(source: Location, *, dry_run: bool = False) -> bytes:
    """Return the secret for an export of a store, wherever that lies.

    A dry run leaves the store alone, and gets the secret that the real export will.
    """
    if not StoreFiles(source).remote:
        store = Path(source).expanduser()
        work = store / WORK
        if (store / SECRET).exists():
            return store_secret(store)
        if os.access(work if work.exists() else store, os.W_OK):
            return _stand_in(store) if dry_run else store_secret(store)
    print(
        f"note: this store cannot keep a secret, so {_user_secret_path()} keys its protection. "
        "Keep that file, for later exports to give the same version of each clip.",
        file=sys.stderr,
    )
    return _stand_in(source)


def _stand_in(source: Location) -> bytes:
    path = _user_secret_path()
    if not path.exists():
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                _write(path, secrets.token_bytes(SECRET_BYTES))
    return hmac.digest(_read(path), os.fsencode(_place(source)), "sha256")


def _place(source: Location) -> str:
    """Return where a store lies. A new password or token does not make it another store."""
    if not StoreFiles(source).remote:
        return str(Path(source).expanduser().resolve())
    address = urlsplit(os.fspath(source))
    return address.netloc.rpartition("@")[2].lower() + unquote(address.path).rstrip("/")


def _user_secret_path() -> Path:
    return user_data_path("motionlab") / "secret"


def _write(path: Path, secret: bytes) -> None:
    with atomic(path, mode=0o600) as partial:
        partial.write_bytes(secret)


def _read(path: Path) -> bytes:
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
