"""Decide which of a study's tests form a family, and correct each for the size of its family."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from motion.audit.correction import WeightedPValue, correct_p_values, p_from_interval
from motion.core.baselines import ACTION_ONLY, CHANCE
from reports.specs.study import (
    LINKING,
    ONE_FRAME,
    OTHER_ACTIONS,
    RECONSTRUCTION,
    WHOLE_CLIP,
    WITH_ACTION,
    Representation,
    SensitiveAttribute,
    StudySpec,
)
from reports.study.estimates import Estimates, ResultKey, StudyEstimate


class Attack(NamedTuple):
    """One test. A column of numbers has two in one setting: as numbers, and as classes."""

    result: ResultKey
    numeric: bool


Family = dict[Attack, WeightedPValue]


def count_families(study: StudySpec) -> int:
    """Return how many columns are tested. The tests of each are a family."""
    return len({attribute.name for attribute in study.sensitive if attribute.testable})


def with_corrected_p(estimates: Estimates, study: StudySpec) -> Estimates:
    """Return the estimates, where each of an attack that was tested has its corrected p-value."""
    motion = [representation for representation in study.inputs if representation.is_motion]
    footage = [representation for representation in study.inputs if not representation.is_motion]
    # The footage itself is only a yardstick, so its tests lend those of motion no strength.
    p_values = _correct(estimates, study, motion) | _correct(estimates, study, footage)

    updated = {}
    for (result, metric_name), estimate in estimates.items():
        attack = Attack(result, numeric=estimate.metric.has_attribute_unit)
        updated[result, metric_name] = replace(estimate, corrected_p=p_values.get(attack))
    return updated


def _correct(
    estimates: Estimates, study: StudySpec, representations: list[Representation]
) -> dict[Attack, float]:
    """Return the corrected p-values of the attacks on some representations."""
    families: defaultdict[str, Family] = defaultdict(dict)
    for attribute in study.sensitive:
        families[attribute.name] |= _attribute_tests(estimates, study, attribute, representations)
    p_values: dict[Attack, float] = {}
    for family in families.values():
        p_values |= correct_p_values(family, count_families(study))

    # Reconstruction is no column, and is corrected apart.
    reconstruction: Family = {}
    for representation in representations:
        reconstruction |= _tests(
            estimates, [WHOLE_CLIP], representation, RECONSTRUCTION, "explained"
        )
    return p_values | correct_p_values(reconstruction, 1)


def _attribute_tests(
    estimates: Estimates,
    study: StudySpec,
    attribute: SensitiveAttribute,
    representations: list[Representation],
) -> Family:
    """Return the tests of one attribute."""
    family: Family = {}
    settings = [attribute.name]
    if attribute.same_recording:
        settings.append(attribute.same_recording)
    for setting in settings:
        for attackers in ([WHOLE_CLIP], [ONE_FRAME], list(study.attackers)):
            for representation in representations:
                family |= _tests(estimates, attackers, representation, setting, attribute.metric)
        if any(representation.is_motion for representation in representations):
            family |= _tests(estimates, [ACTION_ONLY], None, setting, attribute.metric)

    threat_metrics = {WITH_ACTION: attribute.gain}
    if not attribute.numeric:
        threat_metrics[OTHER_ACTIONS] = attribute.metric
        threat_metrics[LINKING] = "auc"
    for threat, metric in threat_metrics.items():
        setting = f"{attribute.setting}/{threat}"
        for representation in representations:
            family |= _tests(estimates, [WHOLE_CLIP], representation, setting, metric)
    return family


def _tests(
    estimates: Estimates,
    attackers: list[str],
    representation: Representation | None,
    setting: str,
    metric: str,
) -> Family:
    """Return the tests of some attackers on one representation. Together they weigh as one."""
    chance = estimates.get((ResultKey(CHANCE, setting), metric))
    p_values = {}
    for attacker in attackers:
        result = ResultKey.of(attacker, representation, setting)
        estimate = estimates.get((result, metric))
        if estimate is None:
            continue
        p = _uncorrected_p(estimate, chance)
        if p is not None:
            p_values[Attack(result, numeric=estimate.metric.has_attribute_unit)] = p
    return {attack: WeightedPValue(p, 1 / len(p_values)) for attack, p in p_values.items()}


def _uncorrected_p(estimate: StudyEstimate, chance: StudyEstimate | None) -> float | None:
    """A learner outside the panel has no permutation test, so its interval stands in."""
    if estimate.own_p is not None:
        return estimate.own_p
    if estimate.metric.name != "balanced_top1" or estimate.low is None or chance is None:
        return None
    return p_from_interval(estimate.value, estimate.low, chance.value)
