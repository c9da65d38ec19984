"""Show addresses without the passwords and tokens in them."""

import re


def without_secrets(address: str) -> str:
    """Leave out an address's user and password, and each KEY=VALUE's value but a small number."""
    scheme, rest = re.match(r"(?s)(\w+:/+|)(.*)", address).groups()  # type: ignore[union-attr]
    host = re.split("[/?]", rest)[0]
    if "@" in host:
        rest = rest[host.rindex("@") + 1 :]
    elif not re.fullmatch(r"([^:]*|\[.*\])(:\d+)?", host):  # a password with a slash in it
        rest = rest.rpartition("@")[2]
    value = r"(?i)=(?!\d{1,3}(?:[&;_.]|$)).*?(?=[&;]|_[a-z]+=|$)"
    return scheme + re.sub(value, "=...", rest)


def censored(text: str) -> str:
    """Return a message or a JSON text without the secrets of any web address in it."""
    # A path makes one slash of the two.
    address = r"""(?i)\b(https?:/|\w+://(?=[^\s/]*@))[^\s"]*[^\s"',:)]"""
    return re.sub(address, lambda found: without_secrets(found[0]), text)
