"""Find the classes of a package, so that adding one takes a new file and no other edit."""

import inspect
import pkgutil
from importlib import import_module
from typing import TypeVar

Base = TypeVar("Base")


def find_subclasses(package: str, base: type[Base]) -> list[type[Base]]:
    """Import each module of a package, and return the subclasses of `base` that they define.

    Args:
        package: The package's full name, such as `motion.video.sensors`.
        base: Their interface. It is left out, and so is any other abstract class.

    Returns:
        The classes in the order of their modules' names, and then of their definitions.
    """
    found = []
    for entry in pkgutil.iter_modules(import_module(package).__path__):
        module = import_module(f"{package}.{entry.name}")
        for value in vars(module).values():
            if not inspect.isclass(value) or value.__module__ != module.__name__:
                continue
            if issubclass(value, base) and value is not base and not inspect.isabstract(value):
                found.append(value)
    return list(dict.fromkeys(found))
