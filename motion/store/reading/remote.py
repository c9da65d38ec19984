"""Fetch files from HTTP or S3 through fsspec, and try again where a fault may pass."""

import time
from email.utils import parsedate_to_datetime
from urllib.parse import quote

import fsspec
import tenacity

from motion.core.messages import log

MAX_ATTEMPTS = 6
FIRST_PAUSE_SECONDS = 0.25  # it doubles with each attempt
MAX_PAUSE_SECONDS = 300  # if a server asks for more, we give up
MIN_ANNOUNCED_PAUSE_SECONDS = 10

_TRANSIENT_STATUSES = (408, 425, 429)  # those below 500 that another attempt can cure
_ADVICE_BY_STATUS = {
    401: "Correct the password or the token in its address.",
    403: "Check its address, and that its password or token still holds.",
    407: "Correct the proxy's user and password in HTTPS_PROXY or HTTP_PROXY.",
}
_NEVER_ESCAPED = "%/:?=&;@[]!$'()*+,"


class RemoteFolder:
    """A folder at an address.

    It holds no connection. fsspec keeps one for each process, and so a fork gets its own.

    Attributes:
        root: The address without its query. It may have a password.
    """

    def __init__(self, address: str) -> None:
        self._is_http = address.startswith(("http://", "https://"))
        self._query = ""
        if self._is_http:
            address, mark, query = address.partition("?")
            self._query = mark + query
        self.root = address.rstrip("/")
        self._is_anonymous = False

    def read(self, name: str, start: int | None, end: int | None) -> bytes:
        """Return a file, or a range of it. If all attempts fail, raise the last one's error."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(_is_transient),
            stop=tenacity.stop_after_attempt(MAX_ATTEMPTS),
            wait=_choose_pause,
            reraise=True,
        )
        return retrying(self._fetch, f"{self.root}/{name}", start, end)

    def explain(self, error: Exception) -> str:
        """Say why `read` failed and what to do, without repeating a password or a token."""
        status = _http_status(error)
        if status in _ADVICE_BY_STATUS:
            return f"the server answers {status}. {_ADVICE_BY_STATUS[status]}"
        if status:
            pause = _requested_pause(error)
            advice = f" It asks to wait {pause:,.0f} s." if pause else ""
            return f"the server answers {status}.{advice}"
        if isinstance(error, PermissionError) and self._is_anonymous:
            return "it is not public, and there are no credentials. Set the AWS_ variables."
        if isinstance(error, ValueError) and self._is_http:  # its text would repeat the address
            return (
                "this address, or the proxy's, is not valid. A proxy's starts with http://, "
                "and a password's / ? # must be escaped, as in %2F."
            )
        return str(error) or repr(error)

    def _fetch(self, url: str, start: int | None, end: int | None) -> bytes:
        if self._is_http:
            return _fetch_http(url + self._query, start, end)
        if url.startswith("s3://"):
            return self._fetch_s3(url, start, end)
        filesystem, path = fsspec.url_to_fs(url)
        return bytes(filesystem.cat_file(path, start=start, end=end))

    def _fetch_s3(self, url: str, start: int | None, end: int | None) -> bytes:
        from botocore.exceptions import NoCredentialsError  # the light install has no S3

        if not self._is_anonymous:
            try:
                return bytes(fsspec.filesystem("s3").cat_file(url, start=start, end=end))
            except NoCredentialsError:
                # Published stores lie in public buckets, which s3fs reads only if it is told to.
                self._is_anonymous = True
        return bytes(fsspec.filesystem("s3", anon=True).cat_file(url, start=start, end=end))


def _fetch_http(url: str, start: int | None, end: int | None) -> bytes:
    # aiohttp would rewrite what is escaped already, and then a signed address would not hold. So
    # we escape the rest ourselves. With `trust_env`, it obeys HTTPS_PROXY and the like.
    filesystem = fsspec.filesystem("http", encoded=True, client_kwargs={"trust_env": True})
    return bytes(filesystem.cat_file(quote(url, safe=_NEVER_ESCAPED), start=start, end=end))


def _is_transient(error: BaseException) -> bool:
    """Tell whether another attempt may succeed. A failure of the connection itself may pass."""
    status = _http_status(error)
    if status:
        may_pass = status >= 500 or status in _TRANSIENT_STATUSES
        return may_pass and _requested_pause(error) <= MAX_PAUSE_SECONDS
    is_lasting = isinstance(error, FileNotFoundError | PermissionError | ValueError)
    return isinstance(error, Exception) and not is_lasting


def _choose_pause(attempt: tenacity.RetryCallState) -> float:
    """Return the seconds to wait after a failed attempt."""
    assert attempt.outcome is not None
    requested = _requested_pause(attempt.outcome.exception())
    if requested >= MIN_ANNOUNCED_PAUSE_SECONDS:
        log.info(f"waiting {requested:.0f} s, as the server asks")
    backoff = FIRST_PAUSE_SECONDS * 2.0 ** (attempt.attempt_number - 1)
    return max(requested, backoff)


def _http_status(error: BaseException) -> int | None:
    """Return the status with which a server or a proxy refused, or None for any other error."""
    from aiohttp import ClientResponseError  # it is slow to import, and a folder does not need it

    return error.status if isinstance(error, ClientResponseError) else None


def _requested_pause(error: BaseException | None) -> float:
    """Return the seconds that a refusal's `Retry-After` asks for, or 0. It may hold a date."""
    from aiohttp import ClientResponseError

    if not isinstance(error, ClientResponseError) or not error.headers:
        return 0
    retry_after = error.headers.get("Retry-After", "")
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        return max(parsedate_to_datetime(retry_after).timestamp() - time.time(), 0)
    except ValueError:
        return 0
