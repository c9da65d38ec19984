"""Everything that learns from clips. Each file here is found by itself; `base.py` says how."""

import pkgutil
from functools import cache
from importlib import import_module

from motion.core.errors import InputError
from motion.core.settings import require
from motion.streams.kinds import STREAM_SETS
from workflow.config.layout import Row
from workflow.config.schema import Config
from workflow.learners.base import Learner


def learners(config: Config) -> dict[str, type[Learner]]:
    """Return the class of each learner that a method can name."""
    named = {name: kind for kind in _classes() for name in kind.names}
    return named | dict.fromkeys(config.models, named["i3d"])


def resolve(row: Row, config: Config, where: str) -> tuple[type[Learner], Row]:
    """Return a row's learner, and the row with the `model` and `streams` that its method means."""
    if row.head:
        kind = next(kind for kind in _classes() if row.head in kind.heads)
        return kind, row.model_copy(update={"model": next(iter(kind.names))})
    known, name = learners(config), row.model or row.method
    methods = {
        f"{learner}_{ending}": {"model": learner, "streams": streams}
        for ending, streams in STREAM_SETS.items()
        for learner in known
        if known[learner].reads_footage and f"{learner}_{ending}" not in config.models
    }
    if name in methods and not row.streams:
        row = row.model_copy(update=methods[name])
    name = row.model or row.method
    if row.features and not (name in known and known[name].on_features):
        name = "clip"
    elif not (row.features or row.streams or row.with_action or name in config.models):
        whole = [key for key in known if key in config.models or not known[key].reads_footage]
        paired = [key for key, parts in methods.items() if parts["model"] not in config.models]
        require(name, [*whole, *paired], where, "method")
    require(name, list(known), where, "learner")
    if row.with_action and not known[name].takes_action:
        raise InputError(f"{where}: only the audit's attackers can be given the action, not {name}")
    return known[name], row.model_copy(update={"model": name})


@cache
def _classes() -> list[type[Learner]]:
    modules = [import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__)]
    found = (value for module in modules for value in vars(module).values())
    return [x for x in found if isinstance(x, type) and issubclass(x, Learner)]
