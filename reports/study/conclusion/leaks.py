"""The findings on whether each sensitive attribute leaks, and whether the picture does."""

from collections.abc import Iterator

from motion.audit.correction import is_underpowered
from motion.core.baselines import ACTION_ONLY
from reports.specs.study import (
    LINKING,
    ONE_FRAME,
    OTHER_ACTIONS,
    RECONSTRUCTION,
    WHOLE_CLIP,
    WITH_ACTION,
    SensitiveAttribute,
)
from reports.study.conclusion.causes import explain_leak, single_attackers
from reports.study.conclusion.wording import (
    NO_PROOF_OF_PRIVACY,
    Finding,
    capitalise,
    describe_cue,
    describe_missing_clips,
    describe_score,
    quote,
)
from reports.study.estimates import SIGNIFICANCE_LEVEL, StudyEstimate
from reports.study.summary import Baseline, Leak, StudySummary

TOO_FEW_GROUPS = (
    "The study has so few groups that even a large leak could not be told from luck. "
    "The column may well leak."
)
# By how much another attack must pass the headline to be worth a sentence: in points, or for a
# numeric attribute in percent of the headline's error.
CLEAR_LEAD = 5


def leak_findings(summary: StudySummary) -> Iterator[Finding]:
    """Yield a finding for each attribute, and one more if the picture can be rebuilt."""
    for attribute in summary.study.sensitive:
        headline = summary.worst_leak(attribute.setting, attribute.metric)
        if headline:
            yield _tested_finding(summary, attribute, headline)
        else:
            yield _untested_finding(summary, attribute)

    rebuilt = summary.significant_leak(RECONSTRUCTION, "explained")
    if rebuilt:
        yield Finding(
            lead="The picture can be partly rebuilt.",
            text="An attacker that has the videos of other clips can redraw a frame from "
            f"{rebuilt.representation.title}. Its drawing has {rebuilt.estimate.text} less error "
            "than the average picture of those videos has.",
            alarm=True,
        )


def _untested_finding(summary: StudySummary, attribute: SensitiveAttribute) -> Finding:
    stored = summary.study.stored_inputs[0]
    reason = summary.why_unavailable(WHOLE_CLIP, stored, attribute.setting, attribute.metric)
    sentences = [f"{capitalise(reason)}. The column may well leak.", *attribute.notes]
    lead = f"Whether {quote(attribute.name)} leaks is unknown."
    return Finding(lead, " ".join(sentences), alarm=True)


def _tested_finding(
    summary: StudySummary, attribute: SensitiveAttribute, headline: Leak
) -> Finding:
    estimate = headline.estimate
    motion = headline.representation.title
    column = quote(attribute.name)
    baseline = summary.baseline(attribute.setting, attribute.metric)
    assert baseline is not None
    sentences = [_describe_attack(attribute, estimate, baseline), *describe_missing_clips(estimate)]

    leaks = estimate.is_significant and estimate.strength > baseline.estimate.strength
    is_unknown = _has_too_few_groups(summary, attribute, estimate, baseline)
    if leaks:
        lead = f"{capitalise(motion)} reveals {column}."
        sentences += _describe_other_motion(summary, attribute, headline)
        sentences += explain_leak(summary, attribute, headline, baseline)
    elif is_unknown:
        lead = f"Whether {column} leaks is unknown."
        sentences.append(TOO_FEW_GROUPS)
    else:
        lead = f"The main attack did not show that {motion} reveals {column}."
        sentences.append(NO_PROOF_OF_PRIVACY)

    further_leaks = [
        *_describe_same_recording(summary, attribute, leaks),
        *_describe_further_threats(summary, attribute),
        *_describe_better_attack(summary, attribute, estimate, leaks),
    ]
    text = " ".join([*sentences, *further_leaks, *attribute.notes])
    return Finding(lead, text, alarm=leaks or is_unknown or bool(further_leaks))


def _describe_attack(
    attribute: SensitiveAttribute, estimate: StudyEstimate, baseline: Baseline
) -> str:
    uncertainty = f"interval {estimate.interval_text}; {baseline.text}; {estimate.p_text}"
    score = describe_score(attribute, estimate)
    return f"An attacker that guesses this sensitive column {score} ({uncertainty})."


def _has_too_few_groups(
    summary: StudySummary,
    attribute: SensitiveAttribute,
    estimate: StudyEstimate,
    baseline: Baseline,
) -> bool:
    """Tell whether no result could pass the test, or a plain leak may have failed it."""
    if attribute.min_p_value * summary.n_families > SIGNIFICANCE_LEVEL:
        return True
    looks_like_a_leak = estimate.clearly_beats(baseline.estimate)
    return looks_like_a_leak and is_underpowered(attribute.min_p_value, summary.n_families)


def _describe_other_motion(
    summary: StudySummary, attribute: SensitiveAttribute, headline: Leak
) -> Iterator[str]:
    for representation in summary.study.stored_inputs:
        estimate = summary.leakage(attribute, representation)
        if estimate and representation != headline.representation:
            yield f"From {representation.title}, it {describe_score(attribute, estimate)}."


def _describe_same_recording(
    summary: StudySummary, attribute: SensitiveAttribute, headline_leaks: bool
) -> Iterator[str]:
    setting = attribute.same_recording
    if not setting or setting == attribute.setting:
        return
    leak = summary.significant_leak(setting, attribute.metric)
    baseline = summary.baseline(setting, attribute.metric)
    if leak and baseline:
        if not headline_leaks:
            yield "But the recording gives it away."
        yield (
            f"From {leak.representation.title}, "
            "an attacker that was trained on other clips of the same recordings "
            f"{describe_score(attribute, leak.estimate)} ({baseline.text})."
        )


def _describe_further_threats(
    summary: StudySummary, attribute: SensitiveAttribute
) -> Iterator[str]:
    setting = attribute.setting
    other_actions = summary.significant_leak(f"{setting}/{OTHER_ACTIONS}", "balanced_top1")
    if other_actions:
        yield (
            f"From {other_actions.representation.title}, "
            "an attacker that is tested on actions that it was not trained on is right in "
            f"{other_actions.estimate.text} of clips."
        )

    linking = summary.significant_leak(f"{setting}/{LINKING}", "auc")
    if linking:
        subject = "person" if attribute.names_people else f"value of {quote(attribute.name)}"
        yield (
            f"Even for a {subject} that it has never seen, an attacker can match two clips to "
            f"each other: from {linking.representation.title} it scores {linking.estimate.text}, "
            "where chance gives 50%."
        )

    action_alone = summary.leakage(attribute, None, ACTION_ONLY)
    gain = summary.worst_leak(f"{setting}/{WITH_ACTION}", attribute.gain)
    if action_alone and action_alone.is_significant and gain:
        yield f"An attacker that knows only the action {describe_score(attribute, action_alone)}."
        if gain.estimate.is_significant:
            yield "With the motion too, it does better."
        else:
            yield "The study did not show that it does better with the motion too."


def _describe_better_attack(
    summary: StudySummary,
    attribute: SensitiveAttribute,
    headline: StudyEstimate,
    headline_leaks: bool,
) -> Iterator[str]:
    """Tell of the best other attack, if it showed what the headline missed or understates."""
    attacks = _other_attacks(summary, attribute)
    better = [cue for cue, estimate in attacks.items() if estimate.is_significant]
    if headline_leaks:
        margin = CLEAR_LEAD * (headline.value / 100) if attribute.numeric else CLEAR_LEAD
        better = [cue for cue in better if attacks[cue].strength > headline.strength + margin]
    if not better:
        return
    best_cue = max(better, key=lambda cue: attacks[cue].strength)
    best = attacks[best_cue]
    yield (
        f"Of {len(attacks)} other attacks, the best {describe_score(attribute, best)} "
        f"({best.p_text}). Its clue is {best_cue}."
    )


def _other_attacks(
    summary: StudySummary, attribute: SensitiveAttribute
) -> dict[str, StudyEstimate]:
    """Return each attack on the stored motion but the headline, under what it goes by."""
    attacks = {}
    for representation in summary.study.stored_inputs:
        for attacker, estimate in single_attackers(summary, attribute, representation).items():
            attacks[f"{describe_cue(attacker)}, in {representation.title}"] = estimate
        one_frame = summary.leakage(attribute, representation, ONE_FRAME)
        if one_frame:
            attacks[f"one frame of {representation.title}"] = one_frame
    return attacks
