"""Say what gives an attribute away: the body, or the scene and the recording."""

from motion.audit.attackers import find_attackers
from motion.audit.results import COMBINED
from reports.specs.study import Representation, SensitiveAttribute
from reports.study.conclusion.wording import describe_cue, describe_score
from reports.study.estimates import StudyEstimate
from reports.study.summary import Baseline, Leak, StudySummary

SHARED_RECORDINGS = (
    "The attacker had to be trained and tested on the same recordings, so it may only be "
    "recognising each recording."
)
OTHER_RECORDINGS = "The attacker was tested on other recordings than it was trained on"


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
    sentences = [f"The strongest clue is {describe_cue(strongest)}."]

    # Protection removes the background.
    scene = None if leak.representation.protected else _strongest_on("scene", attackers)
    across_recordings = summary.study.recording not in (None, attribute.name)
    half_way = (leak.estimate.strength + baseline.estimate.strength) / 2
    if attribute.setting != attribute.name:
        sentences.append(SHARED_RECORDINGS)
    elif scene and scene.is_significant and scene.strength >= half_way:
        sentences.append(_describe_telling_scene(attribute, scene, attackers, across_recordings))
    elif across_recordings and scene and attribute.names_people:
        sentences.append(
            f"{OTHER_RECORDINGS}, so it more likely recognises the body than the scene."
        )
    elif across_recordings:
        sentences.append(f"{OTHER_RECORDINGS}.")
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
    start = _describe_background(attribute, scene)
    if across_recordings:
        return f"{start}, even in recordings that it was not trained on, so the scene is enough."
    if not attribute.names_people:
        return f"{start}, so the scene is enough."
    body = _strongest_on("body", attackers)
    if body and body.strength > scene.strength:
        return f"{start}. It does better from the body, so it may recognise both body and scene."
    return (
        f"{start}, so it likely recognises the scene of each recording, more than the body. "
        "Whoever is given the motion can use that clue all the same."
    )


def _describe_weak_scene(attribute: SensitiveAttribute, scene: StudyEstimate) -> str:
    start = _describe_background(attribute, scene)
    if attribute.names_people:
        return f"{start}, so it more likely recognises the body than the scene."
    return f"{start}. The clue may be how people move, or where and how they were filmed."


def _describe_background(attribute: SensitiveAttribute, scene: StudyEstimate) -> str:
    return f"From the background alone, an attacker {describe_score(attribute, scene)}"
