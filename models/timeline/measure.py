"""The job that decodes one whole recording, and caches its motion. It knows no label."""

from models.timeline.files import save_motion
from models.timeline.settings import MeasureSpec
from motion.core.clips import Clip
from motion.core.errors import ClipError, InputError
from motion.core.job import Context, run_job
from motion.core.messages import log
from motion.core.workers import map_clips
from motion.timeline.recording import RecordingMotion
from motion.timeline.settings import StepSettings
from motion.video.fingerprints import CHANGED, is_known_by_content, is_unchanged
from motion.video.sources.files import FileSource


def main(spec: MeasureSpec, context: Context) -> None:
    """Follow the people in a recording, and save what their motion is like."""
    recording = spec.recording
    (motion,) = map_clips(_measure, [(recording, spec.steps)], workers=0)
    # The file is named after the fingerprint, so it must hold nothing of other footage.
    if is_known_by_content(recording) and not is_unchanged(recording):
        raise InputError(f"{recording.path}: {CHANGED}")
    if isinstance(motion, ClipError):
        log.info(f"skipped {recording.path}: {motion}")
    else:
        log.info(f"measured {motion.seconds:,.0f} s of {recording.path}")
    save_motion(context.output, recording.id, motion)


def _measure(recording: Clip, steps: StepSettings) -> RecordingMotion:
    motion = RecordingMotion.measure(FileSource(recording), steps)
    if not motion.seconds:
        raise ClipError("it is too short for a timeline")
    return motion


if __name__ == "__main__":
    run_job(MeasureSpec, main)
