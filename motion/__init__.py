"""Optical flow and motion history images from video, their stores, and models that read them.

The public names are those in `__all__`. They load on first use, so `import motion` is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from motion.core.errors import InputError
    from motion.extraction.memory import extract
    from motion.predict.api import load_model
    from motion.store.reading.store import open_store
    from motion.streams.flow_methods.farneback import farneback

__all__ = ["InputError", "extract", "farneback", "load_model", "open_store"]

_HOMES = {
    "InputError": "core.errors",
    "extract": "extraction.memory",
    "farneback": "streams.flow_methods.farneback",
    "load_model": "predict.api",
    "open_store": "store.reading.store",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'motion' has no attribute {name!r}")
    module = import_module(f"motion.{_HOMES[name]}")
    return getattr(module, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
