"""Everything that learns from clips. Each learner is a class in a file of its own.

`base.py` has the interface, which the tasks call.

To add a learner, add one file here with a subclass of `Learner` that has `names` and `scores`. It
is found by itself, and `NAME_STREAMS` is then a method of any table, and `NAME` a study's learner.

The class only plans. The work is done by a job: a module that ends with `run_job(Spec, main)`. That
may be the learner's own file, as in `tests/toy_learner.py`. Our jobs lie in `models/`, so that
planning imports no torch. A learner whose `save` writes a new kind of model also needs a file in
`motion/predict/saved/`, which opens it.
"""

from functools import cache

from motion.core.errors import InputError
from motion.core.plugins import find_subclasses, index_by_name
from motion.core.settings import require
from motion.streams.kinds import STREAM_SETS, Kind
from workflow.config.rows import Row
from workflow.config.schema import Config
from workflow.learners.base import Learner

LearnerClasses = dict[str, type[Learner]]


def learner_classes(config: Config) -> LearnerClasses:
    """Return the class of each learner by its name. Each key of `models` names a network."""
    classes = index_by_name(_find_classes(), names=lambda learner_class: learner_class.names)
    network_class = classes["i3d"]
    return classes | dict.fromkeys(config.models, network_class)


def resolve_row(row: Row, config: Config, where: str) -> tuple[type[Learner], Row]:
    """Find the learner that a row means.

    Args:
        where: The layout's name in messages.

    Returns:
        The learner's class, and the row with the `model` and `streams` that its method stands for.

    Raises:
        InputError: if the row names no learner, or gives the action to one that cannot take it.
    """
    if row.head:
        return _resolve_head(row)

    classes = learner_classes(config)
    methods = _methods_with_streams(classes, config)
    name = row.model or row.method
    if name in methods and not row.streams:
        name, streams = methods[name]
        row = row.model_copy(update={"streams": streams})

    if row.features:
        reads_features = name in classes and classes[name].on_features
        if not reads_features:
            name = "clip"  # features alone stand for CLIP's own zero-shot answer
    elif not (row.streams or row.with_action or name in config.models):
        # Only a baseline needs no streams. The other methods are listed for the suggestion.
        require(name, _usual_methods(classes, config), where, "method")
    require(name, list(classes), where, "learner")

    if row.with_action and not classes[name].takes_action:
        raise InputError(f"{where}: only the audit's attackers can be given the action, not {name}")
    return classes[name], row.model_copy(update={"model": name})


def _resolve_head(row: Row) -> tuple[type[Learner], Row]:
    """Find the learner that has a row's `head`. Its first name becomes the row's `model`."""
    learner_class = next(found for found in _find_classes() if row.head in found.heads)
    name = next(iter(learner_class.names))
    return learner_class, row.model_copy(update={"model": name})


def _methods_with_streams(
    classes: LearnerClasses, config: Config
) -> dict[str, tuple[str, list[Kind]]]:
    """Return the learner and the streams of each `LEARNER_STREAMS` that is no key of `models`."""
    methods = {}
    for ending, streams in STREAM_SETS.items():
        for name, learner_class in classes.items():
            method = f"{name}_{ending}"
            if learner_class.reads_footage and method not in config.models:
                methods[method] = (name, streams)
    return methods


def _usual_methods(classes: LearnerClasses, config: Config) -> list[str]:
    """Return the baselines, the keys of `models`, and the other learners with their streams."""
    methods = [name for name in classes if name in config.models or not classes[name].reads_footage]
    for method, (name, _) in _methods_with_streams(classes, config).items():
        if name not in config.models:
            methods.append(method)
    return methods


@cache
def _find_classes() -> list[type[Learner]]:
    return find_subclasses(__name__, Learner)
