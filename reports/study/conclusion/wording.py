"""A finding, and the phrases that several findings share."""

from typing import NamedTuple

from motion.audit.attackers import find_attackers
from reports.specs.study import SensitiveAttribute
from reports.study.estimates import StudyEstimate

# What the learners that join the panel go by. An `Attacker` says so itself, in `goes_by`.
LEARNER_CUES = {
    "descriptors": "local patterns of the motion",
    "dinov2": "the look of the moving shape",
    "probe": "the look of the whole picture",
}
NO_PROOF_OF_PRIVACY = "That is no proof of privacy: a small study can miss a real leak."


class Finding(NamedTuple):
    """One paragraph of a conclusion.

    Attributes:
        lead: Its first words, which the page shows in bold.
        text: The rest.
        alarm: Whether it tells of a leak, of a doubt, or of something that could not be tested.
    """

    lead: str
    text: str
    alarm: bool = False


def quote(name: str) -> str:
    """Set a user's name for a column or a class apart from the sentence around it."""
    return f'"{name}"'


def capitalise(text: str) -> str:
    """Put the first letter in upper case, and leave the others as they are."""
    return text[:1].upper() + text[1:]


def cue_phrases() -> dict[str, str]:
    """Return what each attacker goes by, and each learner of `LEARNER_CUES`, by name."""
    phrases = dict(LEARNER_CUES)
    for name, attacker in find_attackers().items():
        phrases[name] = attacker.goes_by or f"the cues of the attacker {name}"
    return phrases


def describe_cue(attacker: str) -> str:
    """Say what one of the panel goes by, whether it is an `Attacker` or a learner."""
    return cue_phrases().get(attacker, f"the learner {attacker}")


def describe_score(attribute: SensitiveAttribute, estimate: StudyEstimate) -> str:
    """Say how well an attacker does, in words that follow "An attacker"."""
    if attribute.numeric:
        return f"is off by {estimate.text} on average"
    return f"is right in {estimate.text} of clips"


def describe_missing_clips(estimate: StudyEstimate) -> list[str]:
    """Return a sentence on the test clips that an estimate lacks, or none if it lacks none."""
    coverage = estimate.coverage
    if not coverage.n_missing:
        return []
    return [
        f"It is scored on {coverage.n_scored:,} clips, "
        f"without {coverage.n_missing:,} that could not be read."
    ]
