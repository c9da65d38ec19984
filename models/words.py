"""Class names as people would say them."""

import re


def spoken(label: str) -> str:
    """Return a class name as words: `YoYo` is `yo yo`, and `ride_bike` is `ride bike`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", label)
    return " ".join(spaced.replace("_", " ").lower().split())
