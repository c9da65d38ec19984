"""Check which alerts a user asks for, and fill in the model's thresholds."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import NamedTuple

from motion.core.errors import InputError
from motion.core.messages import log
from motion.timeline.classifier import TimelineClassifier
from motion.timeline.scoring.thresholds import DEFAULT_THRESHOLD


class AlertRequest(NamedTuple):
    """What a user asks for. In each mapping, the key None stands for any class that is not named.

    Attributes:
        labels: The classes to alert to.
        thresholds: Scores in place of the study's.
        durations: The seconds for which a class must last first.
    """

    labels: list[str]
    thresholds: Mapping[str | None, float]
    durations: Mapping[str | None, float]


class AlertRule(NamedTuple):
    """When to alert to one class.

    Attributes:
        threshold: What a step's score must reach, or with a `duration` the bout's mean score.
        duration: The seconds for which it must last first. With 0, it need only begin.
    """

    label: str
    threshold: float
    duration: float


def choose_rules(
    request: AlertRequest, classifier: TimelineClassifier, study_thresholds: Mapping[str, float]
) -> list[AlertRule]:
    """Return a rule for each class of a request.

    Raises:
        InputError: The model lacks a class, or a number is out of range or is for no alert.
    """
    labels = list(dict.fromkeys(request.labels))
    _check_labels(labels, request, classifier.classes)
    _check_numbers(request)

    rules = []
    for label in labels:
        duration = request.durations.get(label, request.durations.get(None, 0))
        threshold = request.thresholds.get(label, request.thresholds.get(None))
        if threshold is None:
            # A study's threshold is for the score of one step, and says nothing of a bout's.
            threshold = 0 if duration else _study_threshold(label, study_thresholds)
        if duration and not classifier.grammar.lasting[classifier.classes.index(label)]:
            text = "the model has not learnt that %s lasts through stillness, which may end it."
            log.warning(text, label)
        rules.append(AlertRule(label, threshold, duration))
    return rules


def _check_labels(labels: list[str], request: AlertRequest, classes: list[str]) -> None:
    choices = ", ".join(classes)
    if not labels:
        raise InputError(f"name a class to alert to. The model's are: {choices}")
    for label in [*labels, *request.thresholds, *request.durations]:
        if label is None:
            continue
        if label not in classes:
            raise InputError(f"the model has no class {label!r}. Its classes are: {choices}")
        if label not in labels:
            raise InputError(f"{label!r} is given a threshold or a duration, but no alert")
    if request.durations.get(None) and len(labels) > 1:  # a fall would never last that long
        raise InputError(
            "with alerts to several classes, say which one waits: --alert-after CLASS=SECONDS, "
            "or `after={CLASS: SECONDS}`"
        )


def _check_numbers(request: AlertRequest) -> None:
    for threshold in request.thresholds.values():
        if not isinstance(threshold, Real) or not 0 < threshold <= 1:
            raise InputError(f"an alert's threshold is over 0 and at most 1, not {threshold!r}")
    for duration in request.durations.values():
        if not isinstance(duration, Real) or not 0 <= duration < math.inf:
            raise InputError(f"an alert waits for a number of seconds from 0 up, not {duration!r}")


def _study_threshold(label: str, thresholds: Mapping[str, float]) -> float:
    if label not in thresholds:
        log.warning("no study set a threshold for %s, so it is %g.", label, DEFAULT_THRESHOLD)
    return thresholds.get(label, DEFAULT_THRESHOLD)
