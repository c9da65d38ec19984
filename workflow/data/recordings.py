"""Plan the motion of the whole recordings that clips are intervals of.

Each recording has a job and a file of its own, which is named by its footage and by how that is
read. So no change of labels decodes it again, and erasing one recording costs no other its motion.
"""

from pathlib import Path

from models.timeline.settings import MeasureSpec
from motion.core.clips import Clip
from motion.core.errors import UnavailableError
from motion.core.files import digest
from motion.datasets.benchmarks.selection import Selection
from motion.store.records.erased import erased_among
from motion.streams.kinds import protection_strength
from motion.timeline.segments import CROWDED, IDLE, UNKNOWN
from motion.timeline.settings import StepSettings
from workflow.data.footage import VIDEO_PROBES
from workflow.data.planner import Planner
from workflow.jobs.patterns import RULES

RESERVED_LABELS = (IDLE, UNKNOWN, CROWDED)  # a timeline gives these a meaning of its own


def whole_recordings(clips: Selection) -> list[Clip]:
    """Return a clip with no label for each video that some clips are part of."""
    recordings = {
        clip.video: Clip(clip.video, path=clip.path, fingerprint=clip.fingerprint)
        for clip in clips.clips
    }
    return list(recordings.values())


def timeline_label(label: str, background: str | None) -> str:
    """Return what a timeline calls a user's class, which is never one of `RESERVED_LABELS`.

    Only a background may be `idle`, since the time that a model calls so counts as background.
    """
    if label in RESERVED_LABELS and not label == background == IDLE:
        return f"{label} (labelled)"
    return label


def timeline_clips(planner: Planner, benchmark: str, background: str | None) -> Selection:
    """Return a benchmark's clips under their `timeline_label`.

    A recording is read whole. So where part of one was erased, its clips count as not found. Those
    that count frames are given in seconds, if the recipe has their rate.
    """
    used = planner.benchmarks.used(benchmark)
    store = planner.benchmarks.store_path(used.dataset)
    partly_erased = set(erased_among(store, whole_recordings(used)))
    recipe = planner.config.recipe
    fps = recipe.resolved_sensor.frame_rate(recipe)
    clips = []
    for clip in used.listed:
        if fps:
            clip = clip.in_seconds(fps)
        path = "" if clip.video in partly_erased else clip.path
        clips.append(clip._replace(label=timeline_label(clip.label, background), path=path))
    return used.subset(clips)


def step_settings(planner: Planner, clips: Selection) -> StepSettings:
    """Return how the recordings of these clips' benchmark are read.

    Raises:
        UnavailableError: They cannot be read for a timeline, or must not be.
    """
    # These are slow to import.
    from motion.timeline.steps import MIN_FPS
    from motion.video.probe import measure_footage

    recipe = planner.config.recipe
    if planner.benchmarks.ready_store(clips.benchmark):
        raise UnavailableError("a timeline reads whole recordings, and a store holds only clips")
    if protection_strength(recipe.streams().get("flow")) is not None:
        raise UnavailableError(
            "a timeline reads unprotected motion and caches a description of it, which a "
            "protected recipe rules out"
        )
    if any(clip.counts_frames for clip in clips.clips):
        raise UnavailableError(
            "a timeline is told in seconds, and some recordings state no frame rate. Give it in "
            "the recipe's `source_fps`"
        )
    is_generated = planner.config.datasets[clips.dataset].synthetic
    if not recipe.aspect and not is_generated:
        recordings = whole_recordings(planner.benchmarks.used(clips.benchmark))
        recipe = recipe.with_footage(measure_footage(recordings, recipe, VIDEO_PROBES))
    fps = recipe.footage.fps if recipe.footage else None
    if fps and fps < MIN_FPS:
        raise UnavailableError(
            f"a timeline needs {MIN_FPS:g} frames a second, and the recordings have {fps:g}"
        )
    return StepSettings.like(recipe, planner.config.timeline.size)


def require_motion(planner: Planner, steps: StepSettings, clips: Selection) -> None:
    """Raise `UnavailableError` if a recording has neither its video nor its cached motion."""
    lost = []
    for recording in whole_recordings(clips):
        cached = _cached_file(_job_name(planner, steps, clips.dataset, recording))
        if not recording.has_video and not cached.exists():
            lost.append(recording)
    if lost:
        raise UnavailableError(
            f"a timeline reads whole recordings, and {len(lost):,} of them have no video, and no "
            "motion in cache/features/ for these settings"
        )


def plan_motion(planner: Planner, steps: StepSettings, clips: Selection) -> dict[str, Path]:
    """Plan the motion of some clips' recordings, and return the file of each by its id.

    Raises:
        UnavailableError: As `require_motion`.
    """
    require_motion(planner, steps, clips)
    rendered = planner.stores.rendered(clips.dataset)
    files = {}
    for recording in whole_recordings(clips):
        name = _job_name(planner, steps, clips.dataset, recording)
        files[recording.id] = _cached_file(name)
        # With no video it gets no job, since a rerun would begin by deleting all that is left.
        if recording.has_video:
            spec = MeasureSpec(recording=recording, steps=steps, rendered=rendered)
            planner.graph.add("features", name, "models.timeline.measure", spec)
    return files


def _job_name(planner: Planner, steps: StepSettings, dataset: str, recording: Clip) -> str:
    content = digest([planner.graph.identity(steps), recording.id, recording.fingerprint])
    return f"{dataset}/recording-{content}"


def _cached_file(job_name: str) -> Path:
    return Path(RULES["features"].stem.format(name=job_name))
