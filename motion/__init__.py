"""Optical flow and motion history images from video, and the stores that hold them.

The public names are those in `__all__`. They load on first use, so `import motion` is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from motion.errors import InputError
    from motion.flow import farneback
    from motion.store.reader import open_store

__all__ = ["InputError", "farneback", "open_store"]

_HOMES = {"InputError": "errors", "farneback": "flow", "open_store": "store.reader"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'motion' has no attribute {name!r}")
    return getattr(import_module(f"motion.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
