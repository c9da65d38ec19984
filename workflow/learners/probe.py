"""The linear probe on frozen features. It is fitted in the job that scores with it."""

from pathlib import Path

from models.audit.settings import Cue, View
from models.features.settings import Pooling, ProbeSpec, Problem
from motion.core.scores import LABEL
from motion.datasets.selection import Selection
from workflow.learners.base import Fit
from workflow.learners.frozen import OnFeatures

MODULE = "models.features.probe"


class ProbeLearner(OnFeatures):
    names = {"probe": "Linear probe", "blind_probe": "Action-blind probe"}
    heads = ("linear",)

    def scores(self, fit: Fit, test: Selection) -> Path:
        assert fit.data is not None
        train, targets = fit.data.clips, list(fit.data.targets)
        blind = self._blind(targets)
        frames, pool = self.frames_seen(fit.data), self.features(train, *targets, *[LABEL] * blind)
        spec = ProbeSpec(
            problem=Problem(pool=pool, classes=[], queries=self.features(test)),
            targets=targets,
            pooling="none" if frames else self._pooling(),
            frames=frames or 1,
            blind=blind,
            seed=self.config.seed,
        )
        return self.graph.run("evaluate", f"{self.name}/scores-{test.benchmark}", MODULE, spec)

    def cues(self, clips: Selection, view: View) -> list[Cue]:
        whole = self.features(clips)
        each = [whole.model_copy(update={"sets": [files]}) for files in whole.sets]
        return [Cue(attacker=self.name, features=features, pooled=True) for features in each]

    def episodes(self, base: str, pool: Selection, shots: int) -> tuple[Fit, Path]:
        self._blind([LABEL])
        fit = self.start(base)
        problem = self.problem(pool, shots, self.config.cdtd.episodes)
        spec = ProbeSpec(problem=problem, pooling=self._pooling(), seed=self.config.seed)
        return fit, self.graph.run("experiment", f"probe-{pool.benchmark}", MODULE, spec)

    def save(self, fit: Fit, study: str, held_out: list[Path]) -> Path:
        self._blind([LABEL])
        return self.pack(study, fit.seen[-1], None, held_out)

    def _pooling(self) -> Pooling:
        """CDTD's tables compare with the mean feature."""
        return "mean" if self.row.head else "max"
