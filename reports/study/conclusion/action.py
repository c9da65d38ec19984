"""The findings on how well a study recognises the action."""

from collections.abc import Iterator

from reports.results.fits import UNDERFIT_MARK
from reports.specs.study import ACTION
from reports.study.conclusion.wording import Finding, describe_missing_clips
from reports.study.estimates import ResultKey, StudyEstimate
from reports.study.summary import Baseline, StudySummary


def action_findings(summary: StudySummary) -> Iterator[Finding]:
    """Yield the accuracy on all the stored motion, and a warning if any network did not fit."""
    accuracy = summary.accuracy(summary.study.stored_inputs[-1])
    baseline = summary.baseline(ACTION, "top1")
    if summary.study.clip_learners and accuracy and baseline:
        yield _accuracy_finding(summary, accuracy, baseline)
    if summary.underfit:
        yield _underfit_finding(summary.underfit)


def _accuracy_finding(
    summary: StudySummary, accuracy: StudyEstimate, baseline: Baseline
) -> Finding:
    study = summary.study
    motion = study.stored_inputs[-1].title
    kept_apart = study.group or study.recording or "video"
    sentences = [
        f"from {motion}, for a new {kept_apart} that the model was not trained on "
        f"(interval {accuracy.interval_text}; {baseline.text})."
    ]
    is_doubtful = bool(accuracy.interval_text) and not accuracy.clearly_beats(baseline.estimate)
    if is_doubtful:
        sentences.append("That is not clearly better than guessing without looking.")
    sentences += describe_missing_clips(accuracy)
    if study.timeline_method:
        sentences.append(
            f"This figure is for another model ({study.clip_learners[0]}), which is told where "
            "each action begins and ends. It says little about whole recordings."
        )
    else:
        sentences += study.cautions  # or else the timeline's finding has them
    clips = "trimmed clips" if study.timeline_method else "clips"
    return Finding(
        lead=f"The action is recognised in {accuracy.text} of {clips}",
        text=" ".join(sentences),
        alarm=is_doubtful or bool(study.cautions),
    )


def _underfit_finding(networks: list[ResultKey]) -> Finding:
    names = ", ".join(f"{network.method} ({network.setting})" for network in networks)
    return Finding(
        lead="Some networks failed to learn even the clips that they were trained on.",
        text=f"They are: {names}. Their accuracies are marked {UNDERFIT_MARK}, and say little "
        "about the footage. As attackers they get no figure. The lab should train them for more "
        "steps.",
        alarm=True,
    )
