"""The linear probe on frozen features."""

from pathlib import Path

from models.audit.settings import Cue
from models.features.settings import Pooling, ProbeSpec, Problem
from motion.audit.attackers.base import ClipOrFrame
from motion.datasets.benchmarks.selection import Selection
from workflow.learners.base import Fit
from workflow.learners.frozen import FrozenFeaturesLearner

PROBE_JOB = "models.features.probe"


class ProbeLearner(FrozenFeaturesLearner):
    """A logistic regression. It is quick to fit, so each job that uses it fits it anew."""

    names = {"probe": "Linear probe"}
    heads = ("linear",)

    def scores(self, fit: Fit, test: Selection) -> Path:
        """Plan the job that fits a probe for each target, and scores the test clips."""
        assert fit.data is not None
        train = self.features(fit.data.clips, *fit.data.targets)
        n_frames = self.frames_seen(fit.data)
        spec = ProbeSpec(
            problem=Problem(pool=train, classes=[], queries=self.features(test)),
            targets=list(fit.data.targets),
            pooling="none" if n_frames else self._pooling(),
            frames=n_frames or 1,
            seed=self.config.seed,
        )
        return self.graph.run("evaluate", f"{self.name}/scores-{test.benchmark}", PROBE_JOB, spec)

    def save(self, fit: Fit, study: str, held_out: list[Path]) -> Path:
        """Plan a model of the encoders, with a probe that is fitted as it is saved."""
        return self.plan_saved_model(study, fit.seen[-1], held_out)

    def cues(self, clips: Selection, view: ClipOrFrame) -> list[Cue]:
        """Plan each stream's features as a cue of its own."""
        streams = self.features(clips).each_set()
        return [Cue(attacker=self.name, features=stream, pooled=True) for stream in streams]

    def episodes(self, base: str, pool: Selection, shots: int) -> tuple[Fit, Path]:
        """Plan a probe for each episode. Only a `tuned` encoder learns from the base classes."""
        fit = self.fit_encoder(base)
        problem = self.episode_problem(pool, shots, self.config.cdtd.episodes)
        spec = ProbeSpec(problem=problem, pooling=self._pooling(), seed=self.config.seed)
        return fit, self.graph.run("experiment", f"probe-{pool.benchmark}", PROBE_JOB, spec)

    def _pooling(self) -> Pooling:
        """CDTD's tables, whose rows have a `head`, compare with a probe on the mean feature."""
        return "mean" if self.row.head else "max"
