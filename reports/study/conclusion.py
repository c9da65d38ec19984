"""A study's conclusion in plain sentences, computed from its figures."""

from collections.abc import Iterator
from typing import NamedTuple

from motion.audit import COMBINED
from reports.settings import (
    LINKING,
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
CLEARLY = 5  # points by which one figure must pass another to be worth a sentence


class Point(NamedTuple):
    """`alarm` marks what leaks, or could not be tested."""

    lead: str
    text: str
    alarm: bool = False


def conclusion(summary: StudySummary) -> list[Point]:
    if not summary.facts.sensitive:
        text = "No column was named as sensitive. Flow and MHI are not anonymous."
        return [*_recognised(summary), Point("Privacy was not measured.", text, True)]
    leaks = [_leak(summary, column) for column in summary.facts.sensitive]
    return [*_recognised(summary), *leaks, *_rebuilt(summary), _protection(summary)]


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


def _leak(summary: StudySummary, column: Sensitive) -> Point:
    name, setting = column.name, column.setting
    if not (worst := summary.worst(setting, column.metric)):
        why = summary.reason("whole_clip", summary.stored[0], setting, column.metric)
        return Point(
            f"Whether {name} leaks is unknown.", f"{capital(why)}. It may well leak.", True
        )
    if column.numeric and not worst[1].significant:
        as_classes = summary.worst(setting, "balanced_top1")
        if as_classes and as_classes[1].significant:
            return _leak(summary, column.model_copy(update={"numeric": False}))
    shown, figure = worst
    chance = summary.leakage(column, None, setting, "chance")
    assert chance is not None
    found = (
        f"is off by {figure.text} on average"
        if column.numeric
        else f"is right in {figure.text} of clips"
    )
    told = f"An attacker {found} (interval {figure.interval}; chance {chance.text}; {figure.test})."
    if figure.significant:
        more = [
            *_through(summary, column, shown, figure),
            *_whence(summary, column, shown, figure, chance),
        ]
        more += _further(summary, column)
        rest = {x.title: summary.leakage(column, x, setting) for x in summary.stored if x != shown}
        more[:0] = [f"From {title}: {x.text}." for title, x in rest.items() if x]
        return Point(f"{capital(shown.title)} reveals {name}.", " ".join([told, *more]), True)
    more = [*_whence(summary, column, shown, figure, chance), *_further(summary, column)]
    more += _through(summary, column, shown, figure)
    text = " ".join([told, "That is no proof of privacy.", *more])
    return Point(
        f"The main attack did not show that {shown.title} reveals {name}.", text, bool(more)
    )


def _through(
    summary: StudySummary, column: Sensitive, shown: Shown, headline: Figure
) -> Iterator[str]:
    names = [name for name in summary.facts.attackers if name != COMBINED]
    each = {x: y for x in names if (y := summary.leakage(column, shown, column.setting, x))}
    best = max(each, key=lambda name: each[name].leak)
    means = MEANS.get(best, f"the learner {best}")
    if not column.numeric and each[best].value > headline.value + CLEARLY:
        yield f"With hindsight, {means} alone gives {each[best].text}."
    elif headline.significant:
        yield f"Most telling is {means}." if best != "descriptors" else f"Most telling are {means}."


def _whence(
    summary: StudySummary, column: Sensitive, shown: Shown, figure: Figure, chance: Figure
) -> Iterator[str]:
    """Say whether people are known by their body, or by their recording."""
    name, facts = column.name, summary.facts
    if shared := summary.worst(column.same_recording or "", column.metric):
        if column.setting != name:
            yield "Recordings could not be kept apart, so it may be those that tell."
        elif figure.significant:
            yield (
                "That is across recordings, so the body gives it away. "
                f"Within one, the figure is {shared[1].text}."
            )
        elif shared[1].significant:
            yield f"But the recording gives it away: within one, the figure is {shared[1].text}."
    elif facts.recording:
        if figure.significant and facts.recording != name:
            yield "That is across recordings, so the body gives it away."
    elif figure.significant and not shown.protected:
        if not (scene := summary.leakage(column, shown, name, "background")):
            return
        if scene.significant and scene.leak - chance.leak >= (figure.leak - chance.leak) / 2:
            yield (
                f"The background alone gives {scene.text}, so it is likely the recording that "
                "tells, and not the body. A recipient can use that all the same."
            )
        else:
            yield f"The background alone gives {scene.text}, so the body more likely tells."


def _further(summary: StudySummary, column: Sensitive) -> Iterator[str]:
    setting = column.setting
    other = summary.worst(f"{setting}/{OTHER_ACTIONS}", "balanced_top1")
    if other and other[1].significant:
        yield f"Trained on other actions, an attacker is right in {other[1].text}."
    if (linked := summary.worst(f"{setting}/{LINKING}", "auc")) and linked[1].significant:
        yield f"Two clips of a stranger can be linked (AUC {linked[1].text}; chance 50%)."
    action = summary.leakage(column, None, setting, "action_only")
    beyond = summary.worst(f"{setting}/{WITH_ACTION}", "beyond_action")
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
    pairs = {"the action": (summary.accuracy(bare), summary.accuracy(ours))}
    for x in summary.facts.sensitive:
        name = f"the error in {x.name}" if x.numeric else x.name
        pairs[name] = summary.leakage(x, bare, x.setting), summary.leakage(x, ours, x.setting)
    changes = [f"{name} from {a.text} to {b.text}" for name, (a, b) in pairs.items() if a and b]
    if not changes:
        text = "This store has nothing unprotected to compare with. Study the original too."
        return Point("What the protection buys was not measured.", text)
    text = f"Going from {bare.title} to {ours.title} takes {'; '.join(changes)}."
    after = {x.name: summary.leakage(x, ours, x.setting) for x in summary.facts.sensitive}
    if left := [name for name, figure in after.items() if figure and figure.significant]:
        text += f" It still reveals {' and '.join(left)}."
    text += " A study with --sweep 1 compares it with unprotected motion." * (not bare.is_motion)
    return Point("What the protection buys.", text, bool(left))
