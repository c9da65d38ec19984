"""Class names as plain words, and the files that describe classes."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from motion.core.errors import InputError
from motion.core.files import read_yaml

# Between two words in camel case: in `watchTVShow`, before `TV` and before `Show`.
WORD_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def label_to_words(label: str) -> str:
    """Return a class name as words: `YoYo` is `yo yo`, and `ride_bike` is `ride bike`."""
    spaced = WORD_BOUNDARY.sub(" ", label).replace("_", " ")
    return " ".join(spaced.lower().split())


def fill_template(template: str, label: str) -> str:
    """Return a prompt, with a class's name as words in the place of `{}`."""
    return template.replace("{}", label_to_words(label))


def find_descriptions(
    classes: list[str],
    files: Iterable[Path],
    benchmark_classes: Mapping[str, list[str] | str] | list[str] | None,
) -> dict[str, list[str]]:
    """Look up the descriptions of some classes.

    Args:
        classes: The classes to describe.
        files: YAML files that map classes to lists of sentences. A later file wins.
        benchmark_classes: The benchmark's `classes` setting. Where it makes a class out of the
            dataset's classes, and no file describes that class, it gets their descriptions.

    Returns:
        The sentences of each class that has any.

    Raises:
        InputError: If a file is missing, or has another form.
    """
    # Lists spell a class in different ways: `brush_hair` here, and `brush hair` there.
    by_words = {}
    for path in files:
        for name, sentences in _read_descriptions(path).items():
            by_words[label_to_words(name)] = sentences

    if isinstance(benchmark_classes, Mapping):
        for name, members in benchmark_classes.items():
            inherited = []
            for member in [members] if isinstance(members, str) else members:
                inherited += by_words.get(label_to_words(member), [])
            if inherited:
                by_words.setdefault(label_to_words(name), inherited)

    described = [name for name in classes if label_to_words(name) in by_words]
    return {name: by_words[label_to_words(name)] for name in described}


def _read_descriptions(path: Path) -> dict[str, list[str]]:
    if not path.expanduser().is_file():
        raise InputError(f"{path} is missing. Correct `text.descriptions` or `text.overrides`.")
    descriptions = read_yaml(path.expanduser(), as_text=True) or {}
    if not isinstance(descriptions, dict):
        raise InputError(f"{path} must map each class to a list of descriptions")
    for name, sentences in descriptions.items():
        if not _is_list_of_sentences(sentences):
            raise InputError(
                f"{path}: {name} needs a list of sentences. Put quotes around one that holds `: `."
            )
    return descriptions


def _is_list_of_sentences(value: object) -> bool:
    if not isinstance(value, list) or not value:
        return False
    return all(isinstance(sentence, str) and sentence != "" for sentence in value)
