"""Find the classes of a package, so that adding one takes a new file and no other edit."""

import inspect
import pkgutil
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any, TypeVar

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


def index_by_name(
    classes: Iterable[type[Base]],
    names: Callable[[Any], Iterable[str]] = lambda found: [found.name],
) -> dict[str, type[Base]]:
    """Return classes by their names, in the order given.

    Args:
        classes: What `find_subclasses` found.
        names: Gives all the names of a class. By default it has one, its `name`.

    Raises:
        TypeError: Two classes have the same name, so one would hide the other.
    """
    by_name: dict[str, type[Base]] = {}
    for found in classes:
        for name in names(found):
            first = by_name.setdefault(name, found)
            if first is not found:
                raise TypeError(f"{first} and {found} are both named {name!r}")
    return by_name
