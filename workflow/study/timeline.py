"""Decide whether a study labels whole recordings."""

from collections import defaultdict
from typing import NamedTuple

from motion.core.clips import Clip
from motion.core.errors import InputError, UnavailableError
from motion.core.layout import TIMELINES
from motion.core.messages import log
from motion.datasets.benchmarks.selection import Selection
from reports.specs.timeline import TIMELINE
from workflow.config.schema import Study
from workflow.data.planner import Planner
from workflow.data.recordings import require_motion, step_settings, timeline_clips, timeline_label
from workflow.learners.timeline import TIMELINE_STREAMS
from workflow.tasks.common.recording_folds import ONE_RECORDING


class TimelineChoice(NamedTuple):
    """Whether a study has a timeline, and the notes on that choice."""

    has_timeline: bool
    notes: list[str]


def choose_timeline(planner: Planner, study: Study) -> TimelineChoice:
    """Give a study a timeline if it asks for one, or if its clips call for one and allow it.

    Args:
        planner: Its config has the study's recipe.
        study: The study's entry in config.

    Raises:
        InputError: A timeline is needed, and cannot be had.
    """
    used = planner.benchmarks.used(study.dataset)
    is_asked_for = TIMELINE in study.learners or bool(study.background)
    if study.names_learners and TIMELINE not in study.learners:
        if study.background:
            raise InputError(f"only the learner {TIMELINE} has a background. Add it, or give none.")
        return TimelineChoice(False, [])
    if not is_asked_for and not are_intervals(used.listed):
        return TimelineChoice(False, [])
    if len(used.videos) < 2:
        raise InputError(f"{ONE_RECORDING}.")

    clips = timeline_clips(planner, study.dataset, study.background)
    try:
        _require_timeline(planner, study, clips)
    except UnavailableError as reason:
        if is_asked_for:
            raise InputError(f"{reason}.") from None
        lacks_videos = not all(clip.has_video for clip in used.clips)
        if lacks_videos and any(TIMELINES.glob(f"{used.dataset}-*")):
            raise InputError(
                f"this study has had a timeline, but now {reason}. To go on with a model of "
                "trimmed clips in its place, give `--learner descriptors`, or `learners` in config."
            ) from None
        log.info(f"note: the study has no timeline, since {reason}.")
        return TimelineChoice(False, [f"The study has no timeline, since {reason}."])
    return TimelineChoice(True, _notes_on_clips(used, clips, study.background))


def are_intervals(clips: list[Clip]) -> bool:
    """Tell whether most clips are intervals of videos that hold intervals of several classes."""
    labels = defaultdict[str, list[str]](list)
    for clip in clips:
        if clip.video != clip.id:
            labels[clip.video].append(clip.label)
    n_intervals = sum(len(own) for own in labels.values() if len(set(own)) > 1)
    return 2 * n_intervals > len(clips)


def _require_timeline(planner: Planner, study: Study, clips: Selection) -> None:
    """Raise `UnavailableError` with the reason, unless the study can have a timeline."""
    is_first = not study.names_learners or study.learners[0] == TIMELINE
    if is_first and study.model_streams not in (None, TIMELINE_STREAMS):
        raise UnavailableError("a timeline model cannot choose its `model_streams`")
    require_motion(planner, step_settings(planner, clips), clips)
    if len(clips.videos) < 2:
        raise UnavailableError("a timeline needs two recordings of which nothing was erased")


def _notes_on_clips(used: Selection, clips: Selection, background: str | None) -> list[str]:
    """Say how the timeline's `clips` differ from those that the study `used`."""
    notes = []
    for label in sorted({*used.classes, background or ""}):
        renamed = timeline_label(label, background)
        if renamed != label:
            notes.append(
                f'A timeline has its own meaning for {label}, so it calls your class "{renamed}".'
            )
    n_erased = len(used.videos - clips.videos)
    if n_erased:
        notes.append(
            f"The timeline leaves out {n_erased:,} recording(s), since it would read the parts of "
            "them that were erased."
        )
    return notes
