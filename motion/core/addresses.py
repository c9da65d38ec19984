"""Keep the passwords and tokens of addresses out of all that is shown or written.

Plans and messages hold an address's public form. The whole address lies in the environment, which
jobs inherit and other users cannot read, and is looked up only to make a request.
"""

import json
import os
import re

VARIABLE = "MOTIONLAB_ADDRESSES"

_CAMERA = r"(?:rtsps?|rtmps?|srt):/"  # a path makes one slash of the two
# An address in a text, if it may hold a secret.
_IN_TEXT = re.compile(
    rf"""
    \b
    (?: {_CAMERA}             # rtsp://camera/key
      | https?:/              # https://host/store?token=key
      | \w+://(?=[^\s/]*@)    # any other scheme, if it has a user: ftp://ana:key@host
    )
    [^\s"]*
    [^\s"',:)]                # punctuation at the end belongs to the text around it
    """,
    re.IGNORECASE | re.VERBOSE,
)
# A parameter's value, with its equals sign: the `=key` of `?token=key&page=2`.
_VALUE = re.compile(
    r"""
    =
    (?! \d{1,3} (?:[&;_.]|$) )    # a small number is no secret: page=2
    .*?
    (?= [&;] | _[a-z]+= | $ )     # up to the next parameter, also in user=ana_password=key
    """,
    re.IGNORECASE | re.VERBOSE,
)
# A part of a query that has no name: the `key` of `?key&page=2`.
_BARE_TOKEN = re.compile(r"(?<=[?&]) [^=&]+ (?=&|$)", re.VERBOSE)


def without_secrets(address: str) -> str:
    """Return a camera's scheme, host and port, since any other part may be its key.

    A path on this machine, such as a device's, stays whole.
    """
    if address.startswith("/"):
        return address
    scheme, rest = _without_user(address)
    return scheme + re.split("[/?#;]", rest)[0]


def censor(text: str) -> str:
    """Return a message or a JSON text without the secrets of any address in it."""
    return _IN_TEXT.sub(lambda found: _censor_address(found[0]), text)


def public_address(address: str) -> str:
    """Return an address without its user, its password and its query. A folder stays as it is."""
    if "://" not in address:
        return address
    scheme, rest = _without_user(address)
    if scheme.lower().startswith("http"):
        rest = rest.partition("?")[0]
    return scheme + rest


def remember(addresses: dict[str, str]) -> None:
    """Tell this process, and those that it starts, the whole address for each public one."""
    if addresses:
        os.environ[VARIABLE] = json.dumps(remembered() | addresses)


def remembered() -> dict[str, str]:
    """Return the whole address for each public one that `remember` was told of."""
    return dict(json.loads(os.environ.get(VARIABLE, "{}")))


def with_secrets(address: str) -> str:
    """Return the whole address that a public one stands for. Any other stays as it is."""
    return remembered().get(address, address)


def _censor_address(address: str) -> str:
    if re.match(_CAMERA, address, re.IGNORECASE):
        return without_secrets(address)
    scheme, rest = _without_user(address)
    return scheme + _BARE_TOKEN.sub("...", _VALUE.sub("=...", rest))


def _without_user(address: str) -> tuple[str, str]:
    """Return an address's scheme, and all that follows its user and password."""
    found = re.match(r"\w+:/+", address)
    scheme = found[0] if found else ""
    rest = address.removeprefix(scheme)
    host = re.split("[/?]", rest)[0]
    if "@" in host:
        return scheme, rest[host.rindex("@") + 1 :]
    is_host_and_port = re.fullmatch(r"([^:]*|\[.*\])(:\d+)?", host)
    if "@" not in rest or is_host_and_port:
        return scheme, rest
    # The password has a slash in it. Where it could end in several places, nothing is shown.
    is_plain = not re.search("@.*[/?].*@", rest)
    return scheme, rest.rpartition("@")[2] if is_plain else "..."
