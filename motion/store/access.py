"""Fetch the files of a store that lies in a folder, behind HTTP, or in S3."""

import os
from typing import Any

import fsspec
import tenacity

from motion.errors import InputError

Location = str | os.PathLike[str]

ATTEMPTS = 6
FIRST_PAUSE = 0.25  # seconds; it doubles with each attempt


class MissingError(InputError):
    """A file of the store is not there."""


class StoreFiles:
    def __init__(self, location: Location) -> None:
        self.location = os.fspath(location).rstrip("/")
        self.remote = "://" in self.location
        self._opened: dict[int, tuple[Any, str]] = {}

    def read(self, name: str, start: int | None = None, end: int | None = None) -> bytes:
        """Return a file, or a range of it. A server that knows no ranges sends all of it."""
        try:
            if self.remote:
                return self._fetch(name, start, end)
            with open(os.path.expanduser(f"{self.location}/{name}"), "rb", buffering=0) as file:
                file.seek(start or 0)
                return file.read(-1 if end is None else end - (start or 0))
        except (FileNotFoundError, NotADirectoryError):
            raise MissingError(f"{self.location}/{name} is missing") from None
        except Exception as error:  # each of fsspec's back ends has errors of its own
            raise InputError(
                f"cannot read {self.location}/{name}: {error or repr(error)}"
            ) from None

    @tenacity.retry(
        retry=tenacity.retry_if_exception_type()
        & tenacity.retry_if_not_exception_type((FileNotFoundError, PermissionError, ValueError)),
        stop=lambda state: state.attempt_number >= ATTEMPTS,
        wait=lambda state: FIRST_PAUSE * 2 ** (state.attempt_number - 1),
        reraise=True,
    )
    def _fetch(self, name: str, start: int | None, end: int | None) -> bytes:
        if os.getpid() not in self._opened:  # connections do not survive a fork
            self._opened = {os.getpid(): fsspec.url_to_fs(self.location)}
        files, root = self._opened[os.getpid()]
        return bytes(files.cat_file(f"{root}/{name}", start=start, end=end))
