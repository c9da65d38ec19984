"""Say in plain words what an export holds, what was removed, and what the attack on it found.

The recipient reads this, so it has no id, no value of a column, no path and no date.
"""

import textwrap
from collections.abc import Iterable, Iterator

from motion.core.errors import a_few
from motion.sharing.attack import CLEAR, PERMUTATIONS, Finding, Untested
from motion.sharing.folds import FOLDS
from motion.sharing.plan import Plan
from motion.sharing.streams import Copy

DOUBTFUL = 0.05  # a p-value that stops no export, but must not read as good news
WIDTH = 100
MOST_NAMES = 30  # of classes or columns, in one sentence


def datasheet(plan: Plan) -> str:
    """Return the text. Its first line, however long, is the result of the attack."""
    sections = {
        "What is in it": _contents(plan),
        "What was removed": _removed(plan),
        "What an attack on this very motion found": _attacks(plan),
        "What a recipient can still do": _risks(plan),
    }
    lines = [_headline(plan.results[0])]
    for title, points in sections.items():
        lines += ["", title]
        for point in points:
            lines += textwrap.wrap(
                point, WIDTH, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False
            )
    return "\n".join(lines) + "\n"


def _headline(result: Finding | Untested) -> str:
    if isinstance(result, Untested):
        return f"Not tested: this motion could not be attacked, because {result.reason}."
    figure = (
        f"an attack on this motion got the {result.column!r} right in {result.accuracy:.0%} of "
        f"clips, where chance is {result.chance:.0%}"
    )
    if result.names_people:
        return f"People can be named: {figure}."
    if result.p_value <= DOUBTFUL:
        return f"A leak is possible, but not clear: {figure} (p = {result.p_value:.3f})."
    verdict = "That is not clearly above chance, and no proof of anonymity."
    if result.untestable:
        clips = _count(result.untestable, "clip")
        return f"Partly tested: {clips} could not be tested. Of the rest, {figure}. {verdict}"
    return f"No leak was shown: {figure}. {verdict}"


def _contents(plan: Plan) -> Iterator[str]:
    choice = plan.choice
    videos = {plan.source.clips[name].video for name in plan.ids}
    yield (
        f"The motion of {_count(len(plan.ids), 'clip')} from {_count(len(videos), 'video')}, with "
        "no picture and no sound. It is a store that motionlab reads."
    )
    yield from map(_stream, plan.copies)
    if not choice.new_ids:
        yield (
            "The clips' own ids, which are the names of their files, with each segment's times, "
            "each video's fingerprint, and the reason for each clip that was skipped."
        )
    elif len(videos) < len(plan.ids):
        yield (
            "Random ids. Segments of one video share the part before the @, so that folds can keep "
            "them together. The number after it is in random order, and is no time."
        )
    else:
        yield "Random ids."
    for view, table in plan.tables.items():
        splits = max((len(row.splits) for row in table.clips.values()), default=0)
        classes = _listed(label for label in table.classes if label) or "none"
        yield (
            f"The table {view!r}, with {_count(len(table.clips), 'clip')} and "
            f"{_count(splits, 'split')}. Its classes: {classes}."
        )
    unchanged = [column for column in _columns(plan) if choice.leaves_unchanged(column)]
    pseudonymised = [column for column in _columns(plan) if column in choice.pseudonymise]
    if unchanged:
        yield f"These columns, with their own values: {_listed(unchanged)}."
    if pseudonymised:
        yield f"These columns, with a random name for each value: {_listed(pseudonymised)}."
    if not (unchanged or pseudonymised):
        yield "No column but the label and the split."
    yield (
        "The settings by which the motion was measured, and extraction's warnings about clips. "
        "`motion info` lists both."
    )


def _stream(copy: Copy) -> str:
    stream = copy.stream
    height, width = stream.size
    shape = f"{stream.frames} steps of {width} by {height} pixels for each clip"
    if copy.strength is None:
        return f"Unprotected {stream.title}: {shape}. It shows bodies' outlines, and the scene."
    return (
        f"Protected flow at strength {copy.strength:g}: {shape}. Flow says which way each part of "
        "the picture moves."
    )


def _removed(plan: Plan) -> list[str]:
    choice = plan.choice
    points = []
    if choice.new_ids:
        points.append(
            "File names, the times of segments, fingerprints of the videos, the order of the "
            "clips, and the names of the tables."
        )
    removed = sorted(set(plan.source.columns) - set(_columns(plan)))
    if removed:
        points.append(f"These columns: {_listed(removed)}.")
    if choice.pseudonymise:
        points.append(f"The true values of {_listed(choice.pseudonymise)}.")
    if not choice.as_is:
        points.append(
            "All motion but the protected flow. Where a still camera shows one person, protection "
            "leaves out the scene, and evens out the body's place, size and speed."
        )
    elif len(plan.copies) < len(plan.source.readers):
        points.append("The store's other streams of motion.")
    if plan.without_motion:
        points.append(f"{_count(plan.without_motion, 'clip')} for which there is no such motion.")
    if len(plan.ids) + plan.without_motion < len(plan.source.clips):
        points.append("The clips that were not chosen for this export.")
    return points or ["Nothing that the store's tables list."]


def _attacks(plan: Plan) -> Iterator[str]:
    for result in plan.results:
        if isinstance(result, Untested):
            yield f"No attack could be run, because {result.reason}. That does not make it safe."
            continue
        yield (
            f"Among the {result.people:,} values of {result.column!r}, the attacker chose the "
            f"right one in {result.accuracy:.1%} of {result.clips:,} clips, with each value "
            f"counting alike. Chance is {result.chance:.1%}. With the values shuffled "
            f"{PERMUTATIONS} times, p = {result.p_value:.3f}, and up to {CLEAR:g} counts as "
            "clearly above chance."
        )
        if result.by_segment:
            yield "People have too few videos for a test, so each segment counted as a video."
        if result.untestable:
            yield (
                f"Nothing is known of {_count(result.untestable, 'clip')}: a test needs the clip's "
                f"{result.column!r}, another video with the same, and all the streams."
            )
        if result.clips + result.untestable < len(plan.ids):
            yield "Those clips are a sample, from the people with the most videos."
    if plan.leaks and plan.choice.accept_leakage:
        yield "Whoever made this export accepted that leakage."
    if any(isinstance(result, Finding) for result in plan.results):
        yield (
            f"The attacker was shown each clip's action, and who is in the clips of {FOLDS - 1} "
            f"of {FOLDS} folds. It was tested on the videos of the other fold, in turn. It is one "
            "attacker, which goes by the motion's local texture. Another may find more."
        )


def _risks(plan: Plan) -> Iterator[str]:
    strengths = [copy.strength for copy in plan.copies]
    if None in strengths:
        yield (
            "Unprotected motion is not anonymous. It can name people, and whoever has one of the "
            "videos can compute its clip, and so find it here."
        )
    if plan.unkeyed or 0 in strengths:
        cause = "Strength 0 changes nothing at random"
        if 0 not in strengths:
            cause = f"{_count(len(plan.unkeyed), 'clip')} had no secret behind the random changes"
        yield f"{cause}, so whoever has such a clip's video can compute it exactly, and find it."
    elif any(strengths):
        yield (
            "Protected is not anonymous. Each clip was changed at random, by a secret that stays "
            "with the owner, so nobody else can compute it exactly. That does not hide it from "
            "someone who has its video: they can still find it here, by its likeness."
        )
    if _columns(plan):
        yield "Whoever finds or names one clip learns its columns, and which clips share a value."
    if any(strengths):
        yield (
            "Exports of one store at one strength hold the same motion for a clip, so they can be "
            "matched whatever their ids. Two strengths together tell more than either."
        )


def _columns(plan: Plan) -> list[str]:
    rows = (row for table in plan.tables.values() for row in table.clips.values())
    return sorted({column for row in rows for column in row.attributes})


def _listed(names: Iterable[str]) -> str:
    return a_few(map(repr, names), MOST_NAMES)


def _count(number: int, thing: str) -> str:
    if number == 0:
        return f"no {thing}"
    return f"1 {thing}" if number == 1 else f"{number:,} {thing}s"
