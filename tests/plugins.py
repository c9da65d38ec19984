"""Add one file to a package of ours, as a contributor would."""

import sys
from contextlib import contextmanager
from importlib import import_module


@contextmanager
def new_file(package, folder, source, *registries):
    """Have a package hold one more module in this block.

    Args:
        package: Its full name.
        folder: Where the module is written. It must not exist.
        source: The module's code.
        registries: The cached functions that list what the package holds.
    """
    folder.mkdir()
    (folder / "added.py").write_text(source)
    paths = import_module(package).__path__
    paths.append(str(folder))
    for registry in registries:
        registry.cache_clear()
    try:
        yield
    finally:
        paths.remove(str(folder))
        sys.modules.pop(f"{package}.added", None)
        for registry in registries:
            registry.cache_clear()
