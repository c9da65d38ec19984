"""The files of a store that lies in a folder, behind HTTP, or in S3."""

import os
from contextlib import suppress

from motion.core.addresses import censor, public_address, with_secrets
from motion.core.errors import InputError
from motion.store.reading.remote import RemoteFolder

Location = str | os.PathLike[str]  # a store's folder, or its address


class MissingError(InputError):
    """A file of the store is not there."""


class StoreFiles:
    """Reads a store's files by their paths in it. It may be pickled, and used after a fork.

    Attributes:
        location: The store's name for messages. It has no password and no query.
        remote: Whether the store is at an address, and not in a folder.
    """

    def __init__(self, location: Location) -> None:
        address = with_secrets(os.fspath(location))
        self.remote = "://" in address
        self._server = RemoteFolder(address) if self.remote else None
        self._root = self._server.root if self._server else address.rstrip("/")
        self.location = censor(public_address(self._root))

    def read(self, name: str, start: int | None = None, end: int | None = None) -> bytes:
        """Return a file, or its bytes from `start` up to `end`.

        A server that knows no ranges sends all of the file, whatever was asked for.

        Raises:
            MissingError: There is no such file.
            InputError: It cannot be read.
        """
        try:
            if self._server:
                return self._server.read(name, start, end)
            return self._read_from_disk(name, start or 0, end)
        except (FileNotFoundError, NotADirectoryError):
            raise MissingError(f"{self.location}/{name} is missing") from None
        except Exception as error:  # each of fsspec's back ends has errors of its own
            cause = self._server.explain(error) if self._server else str(error)
            raise InputError(f"cannot read {self.location}/{name}: {cause}") from None

    def mark_as_damaged(self, name: str) -> None:
        """Touch a shard in a folder. The workflow checks each one that is newer than its seal."""
        if not self.remote:
            with suppress(OSError):  # the store may be read-only, and the caller reports the damage
                os.utime(self._path(name))

    def _read_from_disk(self, name: str, start: int, end: int | None) -> bytes:
        # Training reads each clip through here, so this takes no detour through fsspec or a buffer.
        with open(self._path(name), "rb", buffering=0) as file:
            file.seek(start)
            return file.readall() if end is None else file.read(end - start)

    def _path(self, name: str) -> str:
        return os.path.expanduser(f"{self._root}/{name}")
