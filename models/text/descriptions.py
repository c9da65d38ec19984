"""Class names as people would say them, and the files that describe classes."""

import re
from collections.abc import Iterable
from pathlib import Path

from motion.core.errors import InputError
from motion.core.files import read_yaml


def spoken(label: str) -> str:
    """Return a class name as words: `YoYo` is `yo yo`, and `ride_bike` is `ride bike`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", label)
    return " ".join(spaced.replace("_", " ").lower().split())


def find_descriptions(
    classes: list[str], files: Iterable[Path], merged: object
) -> dict[str, list[str]]:
    """Return those that the files have; a later file wins. `merged` is a benchmark's `classes`."""
    # Lists spell a class in different ways: `brush_hair` here, and `brush hair` there.
    known = {spoken(name): texts for path in files for name, texts in _read(path).items()}
    for name, members in merged.items() if isinstance(merged, dict) else ():
        # A benchmark's own class is described as the dataset's classes that it is made of.
        olds = [members] if isinstance(members, str) else members
        if texts := [text for old in olds for text in known.get(spoken(old), [])]:
            known.setdefault(spoken(name), texts)
    return {name: known[spoken(name)] for name in classes if spoken(name) in known}


def _read(path: Path) -> dict[str, list[str]]:
    if not path.expanduser().is_file():
        raise InputError(f"{path} is missing. Correct `text.descriptions` or `text.overrides`.")
    texts = read_yaml(path.expanduser(), as_text=True) or {}
    if not isinstance(texts, dict):
        raise InputError(f"{path} must map each class to a list of descriptions")
    for name, each in texts.items():
        if not (each and isinstance(each, list) and all(t and isinstance(t, str) for t in each)):
            raise InputError(
                f"{path}: {name} needs a list of sentences. Put quotes around one that holds `: `."
            )
    return texts
