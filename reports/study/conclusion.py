"""A study's conclusion in plain sentences, computed from its figures."""

from collections.abc import Iterator
from typing import NamedTuple

from motion.audit.results import COMBINED
from reports.settings import (
    LINKING,
    MARK,
    OTHER_ACTIONS,
    RECONSTRUCTION,
    WITH_ACTION,
    Sensitive,
    Shown,
)
from reports.study.correction import is_coarse
from reports.study.summary import SIGNIFICANT, Figure, StudySummary

# What each attacker goes by. A moving shape's place and size depend on the camera too.
MEANS = {
    "background": "the faint motion of the background",
    "body": "where the moving shape is, how large and how fast",
    "energy": "the mean picture of the motion, and its place in the frame",
    "manner": "the manner of moving",
    "descriptors": "local patterns of the motion",
    "dinov2": "the look of the moving shape",
    "probe": "the look of the whole picture",
}
OF_THE_BODY = ("body", "manner")
NOT_SAFE = "That is no proof of privacy: a small study can miss a real leak."
TOO_FEW = "With so few groups, even a plain leak cannot be told from luck. It may well leak."
CLEARLY = 5  # points by which one figure must pass another to be worth a sentence


class Point(NamedTuple):
    """`alarm` marks what leaks, or could not be tested."""

    lead: str
    text: str
    alarm: bool = False


def conclusion(summary: StudySummary) -> list[Point]:
    action = [*_recognised(summary), *_not_learnt(summary)]
    if not summary.facts.sensitive:
        text = "No column was named as sensitive. Flow and MHI are not anonymous."
        return [*action, Point("Privacy was not measured.", text, True)]
    leaks = [_leak(summary, column) for column in summary.facts.sensitive]
    return [*action, *leaks, *_rebuilt(summary), _protection(summary)]


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _recognised(summary: StudySummary) -> Iterator[Point]:
    shown, facts = summary.stored[-1], summary.facts
    figure, baseline = summary.accuracy(shown), summary.baseline("action", "top1")
    if not (figure and baseline):
        return
    apart = facts.group or facts.recording or "video"
    told = [f"from {shown.title}, for a new {apart} (interval {figure.interval}; {baseline.text})."]
    doubtful = bool(figure.interval) and not figure.clearly_beats(baseline.figure)
    if doubtful:
        told.append("That is not clearly better than guessing without looking.")
    told += _left_out(summary.missing(facts.learners[0], shown, "action", "top1"))
    lead = f"The action is recognised in {figure.text} of clips"
    yield Point(lead, " ".join([*told, *facts.cautions]), doubtful or bool(facts.cautions))


def _left_out(counts: tuple[int, int] | None) -> Iterator[str]:
    if counts:
        scored, missing = counts
        yield f"It is scored on {scored:,} clips, without {missing:,} that could not be read."


def _not_learnt(summary: StudySummary) -> Iterator[Point]:
    if networks := summary.underfit():
        yield Point(
            "Some networks did not fit their training clips.",
            f"They are: {', '.join(networks)}. Their accuracies are marked {MARK}, and say little "
            "about the footage. As attackers they get no figure. Train them for more steps.",
            True,
        )


def _leak(summary: StudySummary, column: Sensitive) -> Point:
    name, setting = column.name, column.setting
    if not (worst := summary.worst(setting, column.metric)):
        why = summary.reason("whole_clip", summary.stored[0], setting, column.metric)
        text = " ".join([f"{capital(why)}. It may well leak.", *column.notes])
        return Point(f"Whether {name} leaks is unknown.", text, True)
    shown, figure = worst
    baseline = summary.baseline(setting, column.metric)
    assert baseline is not None
    found = "is off by {} on average" if column.numeric else "is right in {} of clips"
    doubt = f"interval {figure.interval}; {baseline.text}; {figure.test}"
    told = [f"An attacker {found.format(figure.text)} ({doubt})."]
    told += _left_out(summary.missing("whole_clip", shown, setting, column.metric))
    leaks = figure.significant and figure.leak > baseline.figure.leak
    too_few = column.least_p * summary.families > SIGNIFICANT or (
        is_coarse(column.least_p, summary.families) and figure.clearly_beats(baseline.figure)
    )
    more = [*_within_recordings(summary, column, leaks), *_further(summary, column)]
    more += _hindsight(summary, column, figure, leaks)
    if leaks:
        rest = {x.title: summary.leakage(column, x, setting) for x in summary.stored if x != shown}
        told += [f"From {title}: {x.text}." for title, x in rest.items() if x]
        best = max(each := _each(summary, column, shown), key=lambda name: each[name].leak)
        told.append(f"It goes most by {_means(best)}.")
        told += _whence(summary, column, shown, figure, baseline.figure)
        lead = f"{capital(shown.title)} reveals {name}."
    elif too_few:
        told.append(TOO_FEW)
        lead = f"Whether {name} leaks is unknown."
    else:
        told.append(NOT_SAFE)
        lead = f"The main attack did not show that {shown.title} reveals {name}."
    return Point(lead, " ".join([*told, *more, *column.notes]), leaks or too_few or bool(more))


def _means(attacker: str) -> str:
    return MEANS.get(attacker, f"the learner {attacker}")


def _each(summary: StudySummary, column: Sensitive, shown: Shown) -> dict[str, Figure]:
    names = (name for name in summary.facts.attackers if name != COMBINED)
    return {x: y for x in names if (y := summary.leakage(column, shown, column.setting, x))}


def _hindsight(
    summary: StudySummary, column: Sensitive, headline: Figure, leaks: bool
) -> Iterator[str]:
    """Tell of the best other attack, if it showed what the headline missed or understates."""
    found = {}
    for shown in summary.stored:
        for name, figure in _each(summary, column, shown).items():
            found[f"{_means(name)}, in {shown.title}"] = figure
        if frame := summary.leakage(column, shown, column.setting, "frame"):
            found[f"one frame of {shown.title}"] = frame
    margin = CLEARLY * (headline.value / 100 if column.numeric else 1)
    better = {
        means: x
        for means, x in found.items()
        if x.significant and (not leaks or x.leak > headline.leak + margin)
    }
    if better:
        means, best = max(better.items(), key=lambda pair: pair[1].leak)
        yield f"Of {len(found)} other attacks, the best gets {best.text} ({best.test}), by {means}."


def _whence(
    summary: StudySummary, column: Sensitive, shown: Shown, figure: Figure, baseline: Figure
) -> Iterator[str]:
    """Say where a leak may come from. Only of people is it said that their body tells."""
    across = summary.facts.recording not in (None, column.name)
    if column.setting != column.name:
        yield "Recordings could not be kept apart, so it may be those that tell."
        return
    each = _each(summary, column, shown)
    scene = None if shown.protected else each.get("background")
    half_way = (figure.leak + baseline.leak) / 2
    if scene and scene.significant and scene.leak >= half_way:
        told = f"The background alone gives {scene.text}"
        if across or not column.names_people:
            yield f"{told}{', across recordings' * across}, so the scene is enough to tell."
        elif any(each[x].leak > scene.leak for x in OF_THE_BODY if x in each):
            yield f"{told}, and the body more, so both the body and the recording may tell."
        else:
            yield (
                f"{told}, so it is likely the recording that tells, more than the body. "
                "A recipient can use that all the same."
            )
    elif across:
        yield "That is across recordings" + (
            ", so the body more likely tells." if column.names_people and scene else "."
        )
    elif scene and column.names_people:
        yield f"The background alone gives {scene.text}, so the body more likely tells."
    elif scene:
        yield (
            f"The background alone gives {scene.text}. What tells may be how people move, or "
            "where and how they were filmed."
        )


def _within_recordings(summary: StudySummary, column: Sensitive, leaks: bool) -> Iterator[str]:
    same = column.same_recording
    if not same or same == column.setting:
        return
    shared, baseline = summary.worst(same, column.metric), summary.baseline(same, column.metric)
    if shared and baseline and shared[1].significant:
        start = "Within a recording," if leaks else "But the recording gives it away:"
        yield f"{start} the figure is {shared[1].text} ({baseline.text})."


def _further(summary: StudySummary, column: Sensitive) -> Iterator[str]:
    setting = column.setting
    other = summary.worst(f"{setting}/{OTHER_ACTIONS}", "balanced_top1")
    if other and other[1].significant:
        yield f"Trained on other actions, an attacker is right in {other[1].text}."
    if (linked := summary.worst(f"{setting}/{LINKING}", "auc")) and linked[1].significant:
        unseen = "a stranger" if column.names_people else f"an unseen {column.name}"
        yield f"Two clips of {unseen} can be linked (AUC {linked[1].text}; chance 50%)."
    action = summary.leakage(column, None, setting, "action_only")
    beyond = summary.worst(f"{setting}/{WITH_ACTION}", column.gain)
    if action and action.significant and beyond:
        adds = (
            "motion adds to that" if beyond[1].significant else "motion was not shown to add to it"
        )
        yield f"The action alone gives {action.text}, and {adds}."


def _rebuilt(summary: StudySummary) -> Iterator[Point]:
    worst = summary.worst(RECONSTRUCTION, "explained")
    if worst and worst[1].significant:
        yield Point(
            "The picture can be partly rebuilt.",
            f"A frame rebuilt from {worst[0].title} has {worst[1].text} less error than the "
            "mean picture.",
            True,
        )


def _protection(summary: StudySummary) -> Point:
    """Of a sweep, the study's own strength is told, or else the middle one."""
    inputs = summary.facts.inputs
    if not (protected := [x for x in inputs if x.protected]):
        return Point(
            "Nothing here is protected.", "A study with --sweep 1 measures what protection buys."
        )
    ours = protected[len(protected) // 2] if protected[0].variant else protected[0]
    bare = next((x for x in inputs if x.streams == "flow" and not x.protected), inputs[0])
    if not ((before := summary.accuracy(bare)) and (after := summary.accuracy(ours))):
        text = "This store has nothing unprotected to compare with. Study the original too."
        return Point("What the protection buys was not measured.", text)
    changes = [f"the action from {before.text} to {after.text}"]
    left, hidden, unknown = [], [], []
    for x in summary.facts.sensitive:
        before, after = (summary.leakage(x, shown, x.setting) for shown in (bare, ours))
        if before and after and (before.significant or after.significant):
            name = f"the error in {x.name}" if x.numeric else x.name
            changes.append(f"{name} from {before.text} to {after.text} ({after.interval})")
            if after.significant:
                left.append(x.name)
            else:
                hidden.append(x.name)
        else:
            unknown.append(x.name)
    text = f"Going from {bare.title} to {ours.title} takes {'; '.join(changes)}."
    if left:
        text += f" It still reveals {', '.join(dict.fromkeys(left))}."
    if names := ", ".join(dict.fromkeys(x for x in hidden if x not in left)):
        text += f" For {names}, the main attack no longer shows a leak. {NOT_SAFE}"
    if names := ", ".join(dict.fromkeys(x for x in unknown if x not in [*left, *hidden])):
        text += f" For {names}, no leak was shown to begin with, so the gain is unknown."
    text += " A study with --sweep 1 compares it with unprotected motion." * (not bare.is_motion)
    return Point("What the protection buys.", text, bool(left))
