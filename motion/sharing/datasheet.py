"""Say in plain words what an export holds, what was removed, and what the attack on it found.

The recipient reads this, so it has no id, no value of a column, no path and no date.
"""

import textwrap
from collections.abc import Iterable, Iterator

from motion.core.errors import a_few
from motion.sharing.attack import LEAK_P_VALUE, N_PERMUTATIONS, AttackResult, Untested
from motion.sharing.folds import N_FOLDS
from motion.sharing.plan import ExportPlan
from motion.sharing.streams import StreamCopy
from motion.store.format.tables import SideTable

DOUBTFUL_P_VALUE = 0.05  # it stops no export, but must not read as good news
LINE_WIDTH = 100
MAX_NAMES = 30  # of classes or columns, in one sentence


def compose_datasheet(plan: ExportPlan) -> str:
    """Return a datasheet's text. Its first line, however long, is the result of the attack."""
    sections = {
        "What is in it": _contents(plan),
        "What was removed": _removed(plan),
        "What an attack on this very motion found": _attacks(plan),
        "What a recipient can still do": _risks(plan),
    }
    bullet = textwrap.TextWrapper(
        LINE_WIDTH, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False
    )
    lines = [_headline(plan.results[0])]
    for title, points in sections.items():
        lines += ["", title]
        for point in points:
            lines += bullet.wrap(point)
    return "\n".join(lines) + "\n"


def _headline(result: AttackResult | Untested) -> str:
    if isinstance(result, Untested):
        return f"Not tested: this motion could not be attacked, because {result.reason}."
    figure = (
        f"an attack on this motion got the {result.column!r} right in {result.accuracy:.0%} of "
        f"clips, where chance is {result.chance:.0%}"
    )
    if result.names_people:
        return f"People can be named: {figure}."
    if result.p_value <= DOUBTFUL_P_VALUE:
        return f"A leak is possible, but not clear: {figure} (p = {result.p_value:.3f})."
    verdict = "That is not clearly above chance, and no proof of anonymity."
    if result.n_untestable:
        clips = _count(result.n_untestable, "clip")
        return f"Partly tested: {clips} could not be tested. Of the rest, {figure}. {verdict}"
    return f"No leak was shown: {figure}. {verdict}"


def _contents(plan: ExportPlan) -> Iterator[str]:
    videos = {plan.source.clips[clip_id].video for clip_id in plan.ids}
    yield (
        f"The motion of {_count(len(plan.ids), 'clip')} from {_count(len(videos), 'video')}, with "
        "no picture and no sound. It is a store that motionlab reads."
    )
    for copy in plan.copies:
        yield _describe_stream(copy)
    if not plan.options.new_ids:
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
        yield _describe_table(view, table)
    yield from _describe_columns(plan)
    yield (
        "The settings by which the motion was measured, and extraction's warnings about clips. "
        "`motion info` lists both."
    )


def _describe_stream(copy: StreamCopy) -> str:
    stream = copy.stream
    height, width = stream.size
    shape = f"{stream.frames} steps of {width} by {height} pixels for each clip"
    if copy.strength is None:
        return f"Unprotected {stream.title}: {shape}. It shows bodies' outlines, and the scene."
    return (
        f"Protected flow at strength {copy.strength:g}: {shape}. Flow says which way each part of "
        "the picture moves."
    )


def _describe_table(view: str, table: SideTable) -> str:
    n_splits = max((len(row.splits) for row in table.clips.values()), default=0)
    classes = _quote_names(label for label in table.classes if label) or "none"
    return (
        f"The table {view!r}, with {_count(len(table.clips), 'clip')} and "
        f"{_count(n_splits, 'split')}. Its classes: {classes}."
    )


def _describe_columns(plan: ExportPlan) -> Iterator[str]:
    columns = _exported_columns(plan)
    unchanged = [column for column in columns if plan.options.leaves_unchanged(column)]
    pseudonymised = [column for column in columns if column in plan.options.pseudonymise]
    if unchanged:
        yield f"These columns, with their own values: {_quote_names(unchanged)}."
    if pseudonymised:
        yield f"These columns, with a random name for each value: {_quote_names(pseudonymised)}."
    if not unchanged and not pseudonymised:
        yield "No column but the label and the split."


def _removed(plan: ExportPlan) -> list[str]:
    options = plan.options
    points = []
    if options.new_ids:
        points.append(
            "File names, the times of segments, fingerprints of the videos, the order of the "
            "clips, and the names of the tables."
        )
    removed = sorted(set(plan.source.columns) - set(_exported_columns(plan)))
    if removed:
        points.append(f"These columns: {_quote_names(removed)}.")
    if options.pseudonymise:
        points.append(f"The true values of {_quote_names(options.pseudonymise)}.")
    if not options.as_is:
        points.append(
            "All motion but the protected flow. Where a still camera shows one person, protection "
            "leaves out the scene, and evens out the body's place, size and speed."
        )
    elif len(plan.copies) < len(plan.source.readers):
        points.append("The store's other streams of motion.")
    if plan.n_without_motion:
        points.append(f"{_count(plan.n_without_motion, 'clip')} for which there is no such motion.")
    if len(plan.ids) + plan.n_without_motion < len(plan.source.clips):
        points.append("The clips that were not chosen for this export.")
    return points or ["Nothing that the store's tables list."]


def _attacks(plan: ExportPlan) -> Iterator[str]:
    for result in plan.results:
        if isinstance(result, Untested):
            yield f"No attack could be run, because {result.reason}. That does not make it safe."
        else:
            yield from _describe_attack(result, len(plan.ids))
    if plan.leaks and plan.options.accept_leakage:
        yield "Whoever made this export accepted that leakage."
    if any(isinstance(result, AttackResult) for result in plan.results):
        yield (
            f"The attacker was shown each clip's action, and who is in the clips of {N_FOLDS - 1} "
            f"of {N_FOLDS} folds. It was tested on the videos of the other fold, in turn. It is "
            "one attacker, which goes by the motion's local texture. Another may find more."
        )


def _describe_attack(result: AttackResult, n_exported: int) -> Iterator[str]:
    yield (
        f"Among the {result.n_people:,} values of {result.column!r}, the attacker chose the "
        f"right one in {result.accuracy:.1%} of {result.n_clips:,} clips, with each value "
        f"counting alike. Chance is {result.chance:.1%}. With the values shuffled "
        f"{N_PERMUTATIONS} times, p = {result.p_value:.3f}, and up to {LEAK_P_VALUE:g} counts as "
        "clearly above chance."
    )
    if result.by_segment:
        yield "People have too few videos for a test, so each segment counted as a video."
    if result.n_untestable:
        yield (
            f"Nothing is known of {_count(result.n_untestable, 'clip')}: a test needs the clip's "
            f"{result.column!r}, another video with the same, and all the streams."
        )
    if result.n_clips + result.n_untestable < n_exported:
        yield "Those clips are a sample, from the people with the most videos."


def _risks(plan: ExportPlan) -> Iterator[str]:
    strengths = [copy.strength for copy in plan.copies]
    if None in strengths:
        yield (
            "Unprotected motion is not anonymous. It can name people, and whoever has one of the "
            "videos can compute its clip, and so find it here."
        )
    is_randomised = any(strengths)
    n_unkeyed = len(plan.unkeyed_ids)
    consequence = "so whoever has such a clip's video can compute it exactly, and find it"
    if 0 in strengths:
        yield f"Strength 0 changes nothing at random, {consequence}."
    elif n_unkeyed > 0:
        clips = _count(n_unkeyed, "clip")
        yield f"{clips} had no secret behind the random changes, {consequence}."
    elif is_randomised:
        yield (
            "Protected is not anonymous. Each clip was changed at random, by a secret that stays "
            "with the owner, so nobody else can compute it exactly. That does not hide it from "
            "someone who has its video: they can still find it here, by its likeness."
        )
    if _exported_columns(plan):
        yield "Whoever finds or names one clip learns its columns, and which clips share a value."
    if is_randomised:
        yield (
            "Exports of one store at one strength hold the same motion for a clip, so they can be "
            "matched whatever their ids. Two strengths together tell more than either."
        )


def _exported_columns(plan: ExportPlan) -> list[str]:
    columns: set[str] = set()
    for table in plan.tables.values():
        for row in table.clips.values():
            columns.update(row.attributes)
    return sorted(columns)


def _quote_names(names: Iterable[str]) -> str:
    return a_few([repr(name) for name in names], MAX_NAMES)


def _count(number: int, noun: str) -> str:
    """Return "no clip", "1 clip" or "2 clips"."""
    if number == 0:
        return f"no {noun}"
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
