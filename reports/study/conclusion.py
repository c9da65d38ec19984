"""A study's conclusion in plain sentences, computed from its figures."""

from collections.abc import Iterator
from typing import NamedTuple

from motion.audit import COMBINED
from reports.settings import (
    LINKING,
    MARK,
    OTHER_ACTIONS,
    RECONSTRUCTION,
    WITH_ACTION,
    Sensitive,
    Shown,
)
from reports.study.summary import Figure, StudySummary

# What each attacker goes by.
MEANS = {
    "background": "the faint motion of the background",
    "body": "where the body is, how large and how fast",
    "energy": "the mean picture of the motion, and its place in the frame",
    "manner": "the manner of moving",
    "descriptors": "local patterns of the motion",
    "dinov2": "the look of the moving body",
    "probe": "the look of the whole picture",
}
OF_THE_BODY = ("body", "manner")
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
    chance = summary.figure("chance", None, "action", "top1")
    if (figure := summary.accuracy(shown)) and chance:
        apart = facts.group or facts.recording or "video"
        yield Point(
            f"The action is recognised in {figure.text} of clips",
            f"from {shown.title}, for a new {apart} (interval {figure.interval}; "
            f"chance {chance.text}).",
        )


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
    (shown, figure), chance = worst, summary.leakage(column, None, setting, "chance")
    assert chance is not None
    found = "is off by {} on average" if column.numeric else "is right in {} of clips"
    doubt = f"interval {figure.interval}; chance {chance.text}; {figure.test}"
    told = [f"An attacker {found.format(figure.text)} ({doubt})."]
    more = [*_whence(summary, column, shown, figure, chance), *_further(summary, column)]
    more += _hindsight(summary, column, figure)
    if figure.significant and figure.leak > chance.leak:
        rest = {x.title: summary.leakage(column, x, setting) for x in summary.stored if x != shown}
        told += [f"From {title}: {x.text}." for title, x in rest.items() if x]
        best = max(each := _each(summary, column, shown), key=lambda name: each[name].leak)
        told.append(f"It goes most by {_means(best)}.")
        lead = f"{capital(shown.title)} reveals {name}."
        return Point(lead, " ".join([*told, *more, *column.notes]), True)
    text = " ".join([*told, "That is no proof of privacy.", *more, *column.notes])
    lead = f"The main attack did not show that {shown.title} reveals {name}."
    return Point(lead, text, bool(more))


def _means(attacker: str) -> str:
    return MEANS.get(attacker, f"the learner {attacker}")


def _each(summary: StudySummary, column: Sensitive, shown: Shown) -> dict[str, Figure]:
    names = (name for name in summary.facts.attackers if name != COMBINED)
    return {x: y for x in names if (y := summary.leakage(column, shown, column.setting, x))}


def _hindsight(summary: StudySummary, column: Sensitive, headline: Figure) -> Iterator[str]:
    """Tell of the best other attack, if it found what the headline missed."""
    found = {}
    for shown in summary.stored:
        for name, figure in _each(summary, column, shown).items():
            found[f"{_means(name)}, in {shown.title}"] = figure
        if frame := summary.leakage(column, shown, column.setting, "frame"):
            found[f"one frame of {shown.title}"] = frame
    margin = CLEARLY * (headline.value / 100 if column.numeric else 1) * headline.significant
    better = {
        means: x
        for means, x in found.items()
        if (x.significant or x.p is None) and x.leak > headline.leak + margin
    }
    if better:
        means, best = max(better.items(), key=lambda pair: pair[1].leak)
        test = f" ({best.test})" * bool(best.test)
        yield f"Of {len(found)} other attacks, the best gets {best.text}{test}, by {means}."


def _whence(
    summary: StudySummary, column: Sensitive, shown: Shown, figure: Figure, chance: Figure
) -> Iterator[str]:
    """Say whether people are known by their body, or by their recording."""
    name, recording = column.name, summary.facts.recording
    if column.setting != name:
        yield "Recordings could not be kept apart, so it may be those that tell."
    elif recording:
        if figure.significant and recording != name:
            yield "That is across recordings, so the body gives it away."
        shared = summary.worst(same := column.same_recording or "", column.metric)
        luck = summary.leakage(column, None, same, "chance")
        if shared and luck and shared[1].significant:
            start = (
                "Within a recording," if figure.significant else "But the recording gives it away:"
            )
            yield f"{start} the figure is {shared[1].text} (chance {luck.text})."
    elif figure.significant and not shown.protected:
        each = _each(summary, column, shown)
        if not (scene := each.get("background")):
            return
        told = f"The background alone gives {scene.text}"
        if not scene.significant or scene.leak - chance.leak < (figure.leak - chance.leak) / 2:
            yield f"{told}, so the body more likely tells."
        elif any(each[x].leak > scene.leak for x in OF_THE_BODY if x in each):
            yield f"{told}, and the body more, so both the body and the recording may tell."
        else:
            yield (
                f"{told}, so it is likely the recording that tells, more than the body. "
                "A recipient can use that all the same."
            )


def _further(summary: StudySummary, column: Sensitive) -> Iterator[str]:
    setting = column.setting
    other = summary.worst(f"{setting}/{OTHER_ACTIONS}", "balanced_top1")
    if other and other[1].significant:
        yield f"Trained on other actions, an attacker is right in {other[1].text}."
    if (linked := summary.worst(f"{setting}/{LINKING}", "auc")) and linked[1].significant:
        yield f"Two clips of a stranger can be linked (AUC {linked[1].text}; chance 50%)."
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
    changes, left, unknown = [f"the action from {before.text} to {after.text}"], [], []
    for x in summary.facts.sensitive:
        before, after = (summary.leakage(x, shown, x.setting) for shown in (bare, ours))
        if before and after and (before.significant or after.significant):
            name = f"the error in {x.name}" if x.numeric else x.name
            changes.append(f"{name} from {before.text} to {after.text} ({after.interval})")
            left += [x.name] * after.significant
        else:
            unknown.append(x.name)
    text = f"Going from {bare.title} to {ours.title} takes {'; '.join(changes)}."
    if left:
        text += f" It still reveals {', '.join(dict.fromkeys(left))}."
    if unknown:
        names = ", ".join(dict.fromkeys(unknown))
        text += f" For {names}, no leak was shown to begin with, so the gain is unknown."
    text += " A study with --sweep 1 compares it with unprotected motion." * (not bare.is_motion)
    return Point("What the protection buys.", text, bool(left))
