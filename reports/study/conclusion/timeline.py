"""The findings on how well a study labels whole recordings."""

from reports.core.estimates import N_NEW_RECORDINGS
from reports.specs.study import StudySpec
from reports.specs.timeline import TIMELINE
from reports.study.conclusion.wording import Finding, quote
from reports.study.estimates import StudyEstimate
from reports.study.summary import StudySummary
from reports.study.timeline.figures import ClassFigures, TimelineFigures, timeline_figures

MAX_WEAK_CLASSES = 3
GAIN_NAMES = {"frame_accuracy_gain": "share of the time", "f1_50_gain": "F1@50"}


def timeline_findings(summary: StudySummary) -> list[Finding]:
    """Return the main figures, the weakest classes, and how much time has no label."""
    study = summary.study
    if study.timeline_method is None:
        return []
    figures = timeline_figures(summary)
    if figures is None:
        reason = summary.why_unavailable(study.timeline_method, None, TIMELINE, "frame_accuracy")
        text = " ".join([f"{reason}.", *study.cautions])
        return [Finding("Whole recordings were not scored:", text, alarm=True)]
    return [
        _accuracy_finding(figures, study),
        *_class_findings(figures.classes),
        _unlabelled_finding(figures, study.background),
    ]


def _accuracy_finding(figures: TimelineFigures, study: StudySpec) -> Finding:
    accuracy = figures.overall["frame_accuracy"]
    n_recordings = figures.overall["recordings"]
    recordings = "recording" if n_recordings.value == 1 else "recordings"
    sentences = [
        f"in {n_recordings.text} whole {recordings} that the model was not trained on"
        f"{_brackets(figures, 'frame_accuracy')}."
    ]
    if "f1_50" in figures.overall:
        sentences.append(
            f"Its F1@50 is {figures.overall['f1_50'].text}{_brackets(figures, 'f1_50')}. "
            f"Its edit score is {figures.overall['edit'].text}{_brackets(figures, 'edit')}."
        )
    if accuracy.low is not None:
        sentences.append(
            f"These intervals say what to expect on {N_NEW_RECORDINGS} or more new recordings "
            "like these."
        )
    doubts = [*_doubts(figures, study), *study.cautions]
    if accuracy.coverage.n_missing:
        sentences.append(
            "The figures leave out the recordings that could not be read, which hold "
            f"{accuracy.coverage.n_missing:,} of the {accuracy.coverage.n_listed:,} labelled clips."
        )
    time = "time" if study.background else "labelled time"
    return Finding(
        lead=f"The timeline is right for {accuracy.text} of the {time}",
        text=" ".join([*sentences, *doubts]),
        alarm=bool(doubts),
    )


def _brackets(figures: TimelineFigures, metric: str) -> str:
    """Return a measure's interval and the majority's figure in brackets, after a space."""
    parts = []
    if figures.overall[metric].interval_text:
        parts.append(f"interval {figures.overall[metric].interval_text}")
    if metric in figures.majority:
        parts.append(f"always guessing the commonest class gives {figures.majority[metric].text}")
    return f" ({'; '.join(parts)})" if parts else ""


def _doubts(figures: TimelineFigures, study: StudySpec) -> list[str]:
    if figures.overall["frame_accuracy"].low is None:
        unit = f"one {study.group}" if study.group else "one recording"
        return [f"With {unit} there is no interval, so another may give quite other figures."]
    doubtful = []
    for metric, name in GAIN_NAMES.items():
        gain = figures.overall.get(metric)
        if gain and (gain.low is None or gain.low <= 0):
            doubtful.append(name)
    if not doubtful:
        return []
    return [
        f"In its {' and its '.join(doubtful)}, the timeline is not clearly better than always "
        "guessing the commonest class."
    ]


def _class_findings(classes: list[ClassFigures]) -> list[Finding]:
    tested = [figures for figures in classes if figures.n_segments]
    if not tested:
        return []
    weakest = [figures for figures in tested if figures.f1 < 100][:MAX_WEAK_CLASSES]
    if not weakest:
        n_segments = sum(figures.n_segments for figures in tested)
        return [
            Finding(
                "No class is weak:", f"all {n_segments:,} segments are found, and none is false."
            )
        ]

    labels = ", ".join(quote(figures.label) for figures in weakest)
    if len(tested) == 1:
        lead = f"The only class is {labels}."
    elif len(weakest) == 1:
        lead = f"The weakest class is {labels}."
    else:
        lead = f"The weakest classes are {labels}."
    text = " ".join(map(_describe_class, weakest))
    return [Finding(lead, text, alarm=weakest[0].n_found == 0)]


def _describe_class(figures: ClassFigures) -> str:
    found = (
        f"For {quote(figures.label)}, the model finds {figures.n_found:,} of "
        f"{figures.n_segments:,} segments, "
        f"with {figures.estimates['false_per_hour'].text} false ones an hour."
    )
    if figures.n_alerted <= figures.n_found:
        return found
    # A brief class, such as a point event, may be too short to become a segment, and still alert.
    return (
        f"{found} Its alerts find {figures.n_alerted:,}, with "
        f"{figures.estimates['alert_false_per_hour'].text} false ones an hour."
    )


def _unlabelled_finding(figures: TimelineFigures, background: str | None) -> Finding:
    unlabelled = figures.overall["unlabelled_seconds"]
    recorded = figures.overall["recorded_seconds"]
    if round(unlabelled.value) == 0:
        return Finding("All the time has a label.", f"The recordings last {_duration(recorded)}.")
    percent = 100 * unlabelled.value / recorded.value
    share = "Less than 1%" if percent < 1 else f"{percent:.0f}%"
    if background:
        use = (
            f"The study treats that time as the class {quote(background)}, in training and testing."
        )
    else:
        use = (
            "The model is neither trained nor scored on that time, but a segment or an alert "
            "there counts as false. If nothing of interest happens in that time, make it a class "
            "of its own with --background NAME."
        )
    amounts = f"{_duration(unlabelled)} of {_duration(recorded)}"
    return Finding(f"{share} of the time has no label", f"from the lab ({amounts}). {use}")


def _duration(seconds: StudyEstimate) -> str:
    if seconds.value < 120:
        return f"{seconds.value:.0f} s"
    if seconds.value < 2 * 3600:
        return f"{seconds.value / 60:.0f} min"
    return f"{seconds.value / 3600:,.1f} h"
