"""Fill in the braces of a layout's `setting`, `heading` and `variant`."""

import re
from typing import Any

from motion.core.errors import InputError
from workflow.config.schema import Config

_PLACEHOLDER = re.compile(r"\{([\w.]+)\}")


def fill_template(template: str, names: dict[str, object], config: Config) -> str:
    """Replace each `{key}` with its value. A size becomes `128x170`, or `112` if it is square.

    Args:
        names: The values of the keys that are not config's, such as `target`.
        config: The values of dotted keys, such as `recipe.mhi.tau`.

    Raises:
        InputError: if a key is in neither.
    """
    return _PLACEHOLDER.sub(lambda found: _look_up(found[1], names, config), template)


def _look_up(key: str, names: dict[str, object], config: Config) -> str:
    value: Any = dict(config) | names
    try:
        for part in key.split("."):
            value = dict(value)[part]
    except (KeyError, TypeError, ValueError):
        raise InputError(f"a table's text holds {{{key}}}, which is no config key") from None
    if isinstance(value, tuple):
        distinct_sides = dict.fromkeys(value)
        return "x".join(map(str, distinct_sides))
    return str(value)
