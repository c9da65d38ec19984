"""Say in words which values a JSON schema allows."""

import re
from typing import Any

SIMPLE_TYPES = {"boolean": "`true` or `false`", "null": "`null`", "string": "string"}
NUMBER_TYPES = {"integer": "whole number", "number": "number"}


def describe_type(schema: dict[str, Any]) -> str:
    """Return a phrase such as "whole number from 2 to 100", for pydantic's schema of one key."""
    match schema:
        case {"anyOf": alternatives}:
            return ", or ".join(map(describe_type, alternatives))
        case {"const": value}:
            return f"`{value}`"
        case {"enum": [*others, last]}:
            return ", ".join(f"`{value}`" for value in others) + f" or `{last}`"
        case {"$ref": _} | {"type": "object"}:
            return "mapping"
        case {"format": "path"}:
            return "path"
        case {"prefixItems": [first, _]}:
            return f"pair of {_plural(describe_type(first))}"
        case {"items": items}:
            return f"list of {_plural(describe_type(items))}"
        case {"type": name} if name in NUMBER_TYPES:
            return NUMBER_TYPES[name] + _describe_range(schema)
    return SIMPLE_TYPES[schema["type"]]


def _plural(phrase: str) -> str:
    return re.sub(r"^(string|mapping|pair|number|whole number)", r"\1s", phrase)


def _describe_range(schema: dict[str, Any]) -> str:
    match schema:
        case {"minimum": low, "maximum": high}:
            return f" from {low:g} to {high:g}"
        case {"minimum": low, "exclusiveMaximum": high}:
            return f" from {low:g} to under {high:g}"
        case {"exclusiveMinimum": low, "maximum": high}:
            return f" over {low:g} and up to {high:g}"
        case {"minimum": low}:
            return f" from {low:g}"
        case {"exclusiveMinimum": low}:
            return f" over {low:g}"
    return ""
