"""The finding on what protecting the motion buys, and what it costs."""

from reports.specs.study import Representation
from reports.study.conclusion.wording import NO_PROOF_OF_PRIVACY, Finding, quote
from reports.study.summary import StudySummary

NOT_PROTECTED = Finding(
    lead="Nothing here is protected.",
    text="The motion was not altered to hide people. To measure what such protection would hide, "
    "and what it would cost, run the study with --sweep 1.",
)
NOT_COMPARED = Finding(
    lead="The effect of the protection was not measured.",
    text="The study was given only protected flow, so it has nothing to compare that with. "
    "To compare, run a study of the original footage too.",
)


def protection_finding(summary: StudySummary) -> Finding:
    """Compare protected motion with unprotected, in the action and in each attribute."""
    study = summary.study
    protected = _choose_protected(study.inputs)
    if protected is None:
        return NOT_PROTECTED
    unprotected = _choose_unprotected(study.inputs)
    accuracy_before = summary.accuracy(unprotected)
    accuracy_after = summary.accuracy(protected)
    changes = []
    if accuracy_before and accuracy_after:
        changes.append(
            f"the share of actions recognised goes from {accuracy_before.text} "
            f"to {accuracy_after.text}"
        )
    elif study.clip_learners or not any(
        summary.leakage(one, unprotected) for one in study.sensitive
    ):
        return NOT_COMPARED

    revealed = []
    hidden = []
    never_shown = []
    for attribute in study.sensitive:
        before = summary.leakage(attribute, unprotected)
        after = summary.leakage(attribute, protected)
        if not (before and after and (before.is_significant or after.is_significant)):
            never_shown.append(attribute.name)
            continue
        measure = "average error" if attribute.numeric else "share of right guesses"
        changes.append(
            f"the attacker's {measure} for {quote(attribute.name)} goes from {before.text} "
            f"to {after.text} (interval {after.interval_text})"
        )
        if after.is_significant:
            revealed.append(attribute.name)
        else:
            hidden.append(attribute.name)

    sentences = []
    if changes:
        swap = f"With {protected.title} in place of {unprotected.title}"
        sentences.append(f"{swap}, {'; '.join(changes)}.")
    if not (accuracy_before and accuracy_after):
        sentences.append("What the protection costs the timeline was not measured.")
    sentences += _describe_columns(revealed, hidden, never_shown)
    if not unprotected.is_motion:
        sentences.append("To compare it with unprotected motion, run the study with --sweep 1.")
    lead = "What the protection hides, and what it costs."
    return Finding(lead, " ".join(sentences), alarm=bool(revealed))


def _choose_protected(representations: list[Representation]) -> Representation | None:
    """Return the study's own protected motion, or else the middle strength of its sweep."""
    protected = [candidate for candidate in representations if candidate.protected]
    if not protected:
        return None
    if not protected[0].variant:
        return protected[0]
    return protected[len(protected) // 2]


def _choose_unprotected(representations: list[Representation]) -> Representation:
    """Return plain flow, or else the first representation, which is the footage itself."""
    for representation in representations:
        if representation.streams == "flow" and not representation.protected:
            return representation
    return representations[0]


def _describe_columns(revealed: list[str], hidden: list[str], never_shown: list[str]) -> list[str]:
    """A column of numbers is attacked twice. It is told once, under the first list that has it."""
    hidden = [name for name in hidden if name not in revealed]
    never_shown = [name for name in never_shown if name not in revealed + hidden]
    sentences = []
    if revealed:
        sentences.append(f"The protected flow still reveals {_join_names(revealed)}.")
    if hidden:
        sentences.append(f"For {_join_names(hidden)}, the main attack no longer shows a leak.")
        sentences.append(NO_PROOF_OF_PRIVACY)
    if never_shown:
        names = _join_names(never_shown)
        sentences.append(
            f"For {names}, no leak was shown to begin with, so it is unknown whether the "
            "protection helps."
        )
    return sentences


def _join_names(names: list[str]) -> str:
    return ", ".join(map(quote, dict.fromkeys(names)))
