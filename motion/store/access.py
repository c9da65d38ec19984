"""Fetch the files of a store that lies in a folder, behind HTTP, or in S3."""

import os
import sys
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import quote

import fsspec
import tenacity

from motion.core.addresses import censor, public_address, with_secrets
from motion.core.errors import InputError

Location = str | os.PathLike[str]

ATTEMPTS = 6
FIRST_PAUSE = 0.25  # seconds; it doubles with each attempt
LONGEST_PAUSE = 300  # that a server may ask for
_PASSING = (408, 425, 429)  # the statuses below 500 that another attempt can cure
_ADVICE = {
    401: "Correct the password or the token in its address.",
    403: "Check its address, and that its password or token still holds.",
    407: "Correct the proxy's user and password in HTTPS_PROXY or HTTP_PROXY.",
}


class MissingError(InputError):
    """A file of the store is not there."""


class StoreFiles:
    """`location` is for messages: it has no password and no query."""

    def __init__(self, location: Location) -> None:
        address = with_secrets(os.fspath(location))
        self.remote, self._web = "://" in address, address.startswith(("http://", "https://"))
        root, mark, query = address.partition("?") if self._web else (address, "", "")
        self._root, self._query = root.rstrip("/"), mark + query
        self.location = censor(public_address(self._root))
        self._anonymous = False
        self._opened: dict[int, tuple[Any, str]] = {}

    def read(self, name: str, start: int | None = None, end: int | None = None) -> bytes:
        """Return a file, or a range of it. A server that knows no ranges sends all of it."""
        try:
            if self.remote:
                return _retrying()(self._fetch, name, start, end)
            with open(os.path.expanduser(f"{self._root}/{name}"), "rb", buffering=0) as file:
                file.seek(start or 0)
                return file.read(-1 if end is None else end - (start or 0))
        except (FileNotFoundError, NotADirectoryError):
            raise MissingError(f"{self.location}/{name} is missing") from None
        except Exception as error:  # each of fsspec's back ends has errors of its own
            raise InputError(f"cannot read {self.location}/{name}: {self._cause(error)}") from None

    def mark_as_damaged(self, name: str) -> None:
        """Touch a shard, if it can be. The workflow checks each one that is newer than its seal."""
        if not self.remote:
            with suppress(OSError):
                os.utime(os.path.expanduser(f"{self._root}/{name}"))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_opened": {}}

    def _fetch(self, name: str, start: int | None, end: int | None) -> bytes:
        if os.getpid() not in self._opened:  # connections do not survive a fork
            self._opened = {os.getpid(): self._open()}
        files, root = self._opened[os.getpid()]
        path = f"{root}/{name}{self._query}"
        if self._web:  # what is escaped already stays as it is, or a signature would not hold
            path = quote(path, safe="%/:?=&;@[]!$'()*+,")
        return bytes(files.cat_file(path, start=start, end=end))

    def _open(self) -> tuple[Any, str]:
        if self._web:
            proxied = {"trust_env": True}
            return fsspec.filesystem("http", encoded=True, client_kwargs=proxied), self._root
        if not self._root.startswith("s3://"):
            return fsspec.url_to_fs(self._root)
        from botocore.exceptions import NoCredentialsError

        files, root = fsspec.url_to_fs(self._root)
        try:
            files.url(root + "/.")  # signs an address, and sends nothing
        except NoCredentialsError:
            files, self._anonymous = fsspec.filesystem("s3", anon=True), True
        return files, root

    def _cause(self, error: Exception) -> str:
        if status := getattr(error, "status", None):
            wait = f"It asks to wait {pause:,.0f} s." if (pause := _asked_pause(error)) else ""
            return f"the server answers {status}. {_ADVICE.get(status, wait)}".rstrip()
        if isinstance(error, PermissionError) and self._anonymous:
            return "it is not public, and there are no credentials. Set the AWS_ variables."
        if isinstance(error, ValueError) and self._web:  # its text would repeat the address
            return (
                "this address, or the proxy's, is not valid. A proxy's starts with http://, "
                "and a password's / ? # must be escaped, as in %2F."
            )
        return str(error) or repr(error)


def _retrying() -> tenacity.Retrying:
    def pause(state: Any) -> float:
        if (asked := _asked_pause(state.outcome.exception())) >= 10:
            print(f"waiting {asked:.0f} s, as the server asks", file=sys.stderr)
        return float(max(asked, FIRST_PAUSE * 2 ** (state.attempt_number - 1)))

    return tenacity.Retrying(
        retry=tenacity.retry_if_exception(_may_pass),
        stop=tenacity.stop_after_attempt(ATTEMPTS),
        wait=pause,
        reraise=True,
    )


def _may_pass(error: BaseException) -> bool:
    if status := getattr(error, "status", None):
        return (status >= 500 or status in _PASSING) and _asked_pause(error) <= LONGEST_PAUSE
    lasting = (FileNotFoundError, PermissionError, ValueError)
    return isinstance(error, Exception) and not isinstance(error, lasting)


def _asked_pause(error: BaseException) -> float:
    """Read `Retry-After`, which holds seconds or a date."""
    asked = (getattr(error, "headers", None) or {}).get("Retry-After", "")
    with suppress(ValueError):
        if asked.isdecimal():
            return float(asked)
        return max(parsedate_to_datetime(asked).timestamp() - time.time(), 0)
    return 0
