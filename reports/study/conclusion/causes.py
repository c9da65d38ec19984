"""Say what gives an attribute away: the body, or the scene and the recording."""

from motion.audit.attackers import find_attackers
from motion.audit.results import COMBINED
from reports.specs.study import Representation, SensitiveAttribute
from reports.study.conclusion.wording import describe_cue
from reports.study.estimates import StudyEstimate
from reports.study.summary import Baseline, Leak, StudySummary


def single_attackers(
    summary: StudySummary, attribute: SensitiveAttribute, representation: Representation
) -> dict[str, StudyEstimate]:
    """Return the estimate of each attacker that has one, leaving out their combination."""
    estimates = {}
    for attacker in summary.study.attackers:
        estimate = summary.leakage(attribute, representation, attacker)
        if estimate and attacker != COMBINED:
            estimates[attacker] = estimate
    return estimates


def explain_leak(
    summary: StudySummary, attribute: SensitiveAttribute, leak: Leak, baseline: Baseline
) -> list[str]:
    """Return sentences on where a leak may come from. Only of people is the body said to tell."""
    attackers = single_attackers(summary, attribute, leak.representation)
    strongest = max(attackers, key=lambda attacker: attackers[attacker].strength)
    sentences = [f"It goes most by {describe_cue(strongest)}."]

    # Protection removes the background.
    scene = None if leak.representation.protected else _strongest_on("scene", attackers)
    across_recordings = summary.study.recording not in (None, attribute.name)
    half_way = (leak.estimate.strength + baseline.estimate.strength) / 2
    if attribute.setting != attribute.name:
        sentences.append("Recordings could not be kept apart, so it may be those that tell.")
    elif scene and scene.is_significant and scene.strength >= half_way:
        sentences.append(_describe_telling_scene(attribute, scene, attackers, across_recordings))
    elif across_recordings and scene and attribute.names_people:
        sentences.append("That is across recordings, so the body more likely tells.")
    elif across_recordings:
        sentences.append("That is across recordings.")
    elif scene:
        sentences.append(_describe_weak_scene(attribute, scene))
    return sentences


def _strongest_on(subject: str, attackers: dict[str, StudyEstimate]) -> StudyEstimate | None:
    """Return the strongest estimate of the attackers whose `looks_at` is `subject`, if any."""
    estimates = [
        attackers[name]
        for name, attacker_class in find_attackers().items()
        if attacker_class.looks_at == subject and name in attackers
    ]
    return max(estimates, key=lambda estimate: estimate.strength, default=None)


def _describe_telling_scene(
    attribute: SensitiveAttribute,
    scene: StudyEstimate,
    attackers: dict[str, StudyEstimate],
    across_recordings: bool,
) -> str:
    start = f"The background alone gives {scene.text}"
    if across_recordings:
        return f"{start}, across recordings, so the scene is enough to tell."
    if not attribute.names_people:
        return f"{start}, so the scene is enough to tell."
    body = _strongest_on("body", attackers)
    if body and body.strength > scene.strength:
        return f"{start}, and the body more, so both the body and the recording may tell."
    return (
        f"{start}, so it is likely the recording that tells, more than the body. "
        "A recipient can use that all the same."
    )


def _describe_weak_scene(attribute: SensitiveAttribute, scene: StudyEstimate) -> str:
    start = f"The background alone gives {scene.text}"
    if attribute.names_people:
        return f"{start}, so the body more likely tells."
    return f"{start}. What tells may be how people move, or where and how they were filmed."
