"""The page of config keys, from the settings classes and the YAML files in `config/`.

A key's type is its field's, and its meaning stands under `Attributes:` in its class's docstring.
A class that several keys use is described once, at the end of the page.
"""

import inspect
import math
import textwrap
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Any, get_args, get_origin

import yaml

from docs.generate import docstrings
from docs.generate.markdown import bullets, code_block, entry, link_to, paragraph, paragraphs
from docs.generate.value_types import describe_type
from motion.core.files import read_yaml
from motion.core.settings import Settings
from workflow.config.layers import CONFIG, load_config
from workflow.config.schema import Config

KeyPath = tuple[str, ...]  # such as ("recipe", "flow", "size")
ENTRY_NAME = "NAME"  # stands in a path for any entry of a mapping
UNSET = object()
YAML_WIDTH = 88

INTRODUCTION = """
This page lists every config key, with its type, its default and its meaning. [Config](config.md)
says where to set them, and the [glossary](glossary.md) defines the project's words.

A heading such as `recipe.flow` stands for nested keys, as in `recipe: {flow: {size: 64}}`. `NAME`
stands for a name of your choice. If you add an entry, such as a study or a model, you must give
each of its keys that has no default.

The defaults are the papers' settings. Where a preset has another value, that is given too. The
preset is `demo` unless you choose another.
"""
SHARED_INTRODUCTION = """
Several of the keys above take these groups of keys. A default here applies only where the section
above gives no other value.
"""


def blocks() -> Iterator[str]:
    """Yield the page."""
    yield "# Config keys"
    yield from paragraphs(INTRODUCTION)
    links = [link_to(f"`{key}`") for key in Config.model_fields]
    yield paragraph(f"The top-level keys are {', '.join(links)}.")
    for key in Config.model_fields:
        yield f"## `{key}`"
        yield paragraph(describe_key(Config, (key,)))
        yield from _nested_blocks(Config, (key,))

    yield "## Shared keys"
    yield paragraph(SHARED_INTRODUCTION)
    for shared in _shared_classes():
        yield f"### {_shared_heading(shared)}"
        yield from _key_blocks(shared, _own_keys(shared), path=())


def describe_key(settings: type[Settings], path: KeyPath) -> str:
    """Return the entry of the key at the end of `path`, which is a field of `settings`.

    Raises:
        ValueError: Neither the class nor one of its bases describes the key.
    """
    key = path[-1]
    descriptions: dict[str, str | None] = {}
    for base in reversed(_settings_bases(settings)):
        descriptions |= docstrings.attributes(docstrings.read(base))
    remarks = [describe_type(_schemas(settings)[key]), *_describe_values(settings, path)]
    where = f"`Attributes:` in the docstring of {settings.__module__}.{settings.__name__}"
    return entry(key, descriptions.get(key), where, "; ".join(remarks))


def _key_blocks(settings: type[Settings], keys: list[str], path: KeyPath) -> Iterator[str]:
    """Yield a list of some keys of a class, and then a section for each that has keys itself."""
    if keys:
        yield bullets(describe_key(settings, (*path, key)) for key in keys)
    for key in keys:
        if _nested_class(settings.model_fields[key].annotation):
            yield f"### `{'.'.join((*path, key))}`"
            yield from _nested_blocks(settings, (*path, key))


def _nested_blocks(parent: type[Settings], path: KeyPath) -> Iterator[str]:
    """Yield the keys that lie under the key at the end of `path`, if it has any."""
    annotation = parent.model_fields[path[-1]].annotation
    settings = _nested_class(annotation)
    if settings is None:
        return
    has_entries = get_origin(annotation) in (dict, list)
    shared = [base for base in reversed(_settings_bases(settings)) if base in _shared_classes()]
    shared_keys = [key for base in shared for key in _own_keys(base)]
    keys = [key for key in settings.model_fields if key not in shared_keys]

    defaults = _look_up(_read_defaults(), path)
    if (has_entries or shared) and defaults is not UNSET and defaults:
        yield paragraph(f"These are the defaults{_presets_that_change(path)}:")
        yield code_block("yaml", _as_yaml_block(defaults))

    if has_entries or shared:
        groups = [f"the {link_to(_shared_heading(base))}" for base in shared]
        if keys:
            groups.append("the keys below")
        subject = "Each entry" if has_entries else f"`{'.'.join(path)}`"
        yield paragraph(f"{subject} takes {' and '.join(groups)}.")
    yield from _key_blocks(settings, keys, (*path, ENTRY_NAME) if has_entries else path)


def _describe_values(settings: type[Settings], path: KeyPath) -> Iterator[str]:
    """Yield a key's default, and its value in each preset that has another."""
    field = settings.model_fields[path[-1]]
    default = _look_up(_read_defaults(), path)
    if _nested_class(field.annotation):  # its own section has the values
        if default is None or field.default is None:
            yield "default `null`"
        return

    if default is UNSET:
        default = _schemas(settings)[path[-1]].get("default", UNSET)
    if default is not UNSET:
        yield f"default `{_as_yaml_line(default)}`"
    for name, preset in _read_presets().items():
        value = _look_up(preset, path)
        if value is not UNSET and value != default:
            yield f"`{_as_yaml_line(value)}` in the `{name}` preset"


def _presets_that_change(path: KeyPath) -> str:
    clauses = [
        f", some of which `config/presets/{name}.yaml` changes"
        for name, preset in _read_presets().items()
        if _look_up(preset, path) is not UNSET
    ]
    return "".join(clauses)


@cache
def _shared_classes() -> list[type[Settings]]:
    """Return the classes with keys of their own that several keys use, or inherit from."""
    n_uses = Counter[type[Settings]]()

    def count(settings: type[Settings]) -> None:
        for base in _settings_bases(settings):
            n_uses[base] += 1
            if n_uses[base] == 1:
                for key in _own_keys(base):
                    nested = _nested_class(base.model_fields[key].annotation)
                    if nested:
                        count(nested)

    count(Config)
    shared = [base for base, n in n_uses.items() if n > 1 and _own_keys(base)]
    return sorted(shared, key=_shared_heading)


def _shared_heading(settings: type[Settings]) -> str:
    return f"{settings.__name__} keys"


def _settings_bases(settings: type[Settings]) -> list[type[Settings]]:
    """Return a class, and then the classes of settings that it inherits from."""
    return [base for base in settings.__mro__ if issubclass(base, Settings)]


def _nested_class(annotation: Any) -> type[Settings] | None:
    """Return the class of settings within a type, as `Study` is within `dict[str, Study]`."""
    if inspect.isclass(annotation) and issubclass(annotation, Settings):
        return annotation
    return next(filter(None, map(_nested_class, get_args(annotation))), None)


def _own_keys(settings: type[Settings]) -> list[str]:
    return [key for key in settings.model_fields if key in inspect.get_annotations(settings)]


@cache
def _schemas(settings: type[Settings]) -> dict[str, dict[str, Any]]:
    """Return the JSON schema of each key."""
    return settings.model_json_schema()["properties"]


@cache
def _read_defaults() -> dict[str, Any]:
    return read_yaml(CONFIG / "defaults.yaml") | {"preset": load_config({}).preset}


@cache
def _read_presets() -> dict[str, dict[str, Any]]:
    return {file.stem: read_yaml(file) for file in sorted(CONFIG.glob("presets/*.yaml"))}


def _look_up(values: Any, path: KeyPath) -> Any:
    """Return what a YAML file has under a path of keys, or `UNSET`."""
    for key in path:
        if not isinstance(values, dict) or key not in values:
            return UNSET
        values = values[key]
    return values


class _Dumper(yaml.SafeDumper):
    """Writes a value out again wherever it recurs, with no YAML anchor."""

    def ignore_aliases(self, data: Any) -> bool:
        return True


def _as_yaml_block(values: dict[str, Any]) -> str:
    lines = [f"{key}: {_as_yaml_line(value)}" for key, value in values.items()]
    return "\n".join(
        textwrap.fill(line, YAML_WIDTH, subsequent_indent="  ", break_on_hyphens=False)
        for line in lines
    )


def _as_yaml_line(value: Any) -> str:
    in_list = yaml.dump(
        [value], Dumper=_Dumper, default_flow_style=True, sort_keys=False, width=math.inf
    )
    return in_list.strip()[1:-1]  # alone, a number would be followed by YAML's end marker
