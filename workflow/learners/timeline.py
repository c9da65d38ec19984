"""The timeline model, which labels every moment of whole recordings. It trains on a CPU."""

from pathlib import Path

from models.timeline.settings import AnnotatedRecording, EvaluationSpec, FitSpec, SaveSpec
from motion.core.errors import UnavailableError
from motion.datasets.benchmarks.selection import Selection
from motion.streams.kinds import STREAM_SETS
from reports.specs.timeline import TIMELINE
from workflow.data.recordings import plan_motion, step_settings, whole_recordings
from workflow.learners.base import Fit, Learner, TrainingSet

TIMELINE_STREAMS = "flow_mhi"  # it reads flow, and the change of frames that an MHI is made of
TIMELINE_METHOD = f"{TIMELINE}_{TIMELINE_STREAMS}"


class TimelineLearner(Learner):
    """Plans each recording's motion, a fit on some recordings, and its timelines of others."""

    names = {TIMELINE: "Timeline"}

    def fit(self, data: TrainingSet) -> Fit:
        """Refuse every task but `timeline`."""
        raise self.cannot("classify trimmed clips. It labels recordings, in the task `timeline`")

    def fit_timeline(self, data: TrainingSet) -> Fit:
        """Plan the job that trains on the recordings of these clips."""
        if self.streams != STREAM_SETS[TIMELINE_STREAMS]:
            raise self.cannot(f"choose its streams. Use {TIMELINE_METHOD}")
        steps = step_settings(self.planner, data.clips)
        if not data.clips.clips or len({*data.clips.classes, data.background} - {None}) < 2:
            raise UnavailableError(
                "a timeline needs two classes, or one and a background, in the recordings that "
                "each fold trains on"
            )
        spec = FitSpec(
            recordings=self._annotated_recordings(data.clips),
            background=data.background,
            steps=steps,
            seed=self.config.seed,
            n_clips=len(self.planner.benchmarks.used(data.clips.benchmark).clips),
            max_failed=self.config.extraction.max_failed,
        )
        model = self.graph.run("timeline", data.clips.dataset, "models.timeline.fit", spec)
        return Fit(data, models=(model,), seen=(data.clips,))

    def scores(self, fit: Fit, test: Selection) -> Path:
        """Plan the job that saves the `TimelineScores` of the test clips' whole recordings."""
        assert fit.model is not None
        spec = EvaluationSpec(model=fit.model, motion=self._plan_motion(test))
        name = f"{TIMELINE}/scores-{test.benchmark}"
        return self.graph.run("evaluate", name, "models.timeline.evaluate", spec)

    def save(self, fit: Fit, study: str, held_out: list[Path]) -> Path:
        """Plan the model with its alerts' thresholds, and the store of its clips.

        The model does not read that store. But a study knows its clips by it once their videos are
        deleted, and so does `motion erase`.
        """
        assert fit.model is not None
        assert fit.data is not None
        stored = self.planner.source(self.config.recipe.streams(), fit.data.clips)
        spec = SaveSpec(
            model=fit.model,
            recordings=self._annotated_recordings(fit.data.clips),
            background=fit.data.background,
            held_out=held_out,
            sealed=stored.sealed,
        )
        return self.graph.add("pack", study, "models.timeline.pack", spec)

    def title(self, fit: Fit | None) -> str:
        """Name no streams, since it has no choice of them."""
        return self.row.title or self.names[self.name]

    def _plan_motion(self, clips: Selection) -> dict[str, Path]:
        return plan_motion(self.planner, step_settings(self.planner, clips), clips)

    def _annotated_recordings(self, clips: Selection) -> list[AnnotatedRecording]:
        motion = self._plan_motion(clips)
        marked: dict[str, list[tuple[float, float | None, str]]] = {video: [] for video in motion}
        for clip in clips.listed:
            if clip.label and clip.video in marked:
                marked[clip.video].append((clip.start or 0, clip.end, clip.label))
        return [
            AnnotatedRecording(
                video=recording.id,
                fingerprint=recording.fingerprint,
                motion=motion[recording.id],
                marked=marked[recording.id],
            )
            for recording in whole_recordings(clips)
        ]
