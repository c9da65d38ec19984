"""What a panel knows of an attack's clips, and the regressions that it tries on each fold."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from motion.audit.designs.roles import Fold, RoleTable
from motion.audit.panel.kernels import Kernels, gaussian_kernel
from motion.audit.panel.ridge import KernelRidge
from motion.core.baselines import ACTION_ONLY

BASELINE_PENALTY = 0.1
MAX_ROUNDING_ERROR = 1e-4  # in a smoother matrix


class RidgeSettings(NamedTuple):
    """One way to regress on a cue. With no `sharpness`, the kernel is linear and not Gaussian."""

    action_blind: bool
    sharpness: float | None
    penalty: float


CANDIDATE_SETTINGS = [
    RidgeSettings(action_blind=True, sharpness=2, penalty=0.03),
    RidgeSettings(action_blind=True, sharpness=None, penalty=0.1),
    RidgeSettings(action_blind=True, sharpness=None, penalty=2.0),
    RidgeSettings(action_blind=False, sharpness=2, penalty=0.03),
    RidgeSettings(action_blind=False, sharpness=None, penalty=0.1),
]


class Member(NamedTuple):
    """One cue of an attacker, with the `smoothers` [train + test, train] to choose among.

    It has a `stream` if each stream is also attacked alone.
    """

    attacker: str
    smoothers: list[np.ndarray]
    stream: str = ""


class Panel:
    """The cues of some attackers, on the N clips of one attack.

    Args:
        table: The clips' roles.
        features: For each cue, its attacker's name and [N * rows_per_clip, D]. Only their kernels
            are kept, so a generator need not hold them all at once.
        rows_per_clip: More than 1 for attackers of single frames, which train on several.
        scored_rows: Which of its own rows each clip is scored on, [N]. With None, it is the first.
        streams: Each cue's stream. With these, an attack has results from each stream alone too,
            for which nothing is fitted again.

    Attributes:
        attackers: The name of each cue's attacker.
        kernels: Each cue's, in the same order.
        streams: Each cue's, or an empty name for each.
    """

    def __init__(
        self,
        table: RoleTable,
        features: Iterable[tuple[str, np.ndarray]],
        rows_per_clip: int = 1,
        scored_rows: np.ndarray | None = None,
        streams: Sequence[str] = (),
    ) -> None:
        actions = table.codes("action")
        if scored_rows is None:
            scored_rows = np.zeros_like(actions)
        self.table = table
        self._ridge = KernelRidge(actions, table.codes("holdout_group"), rows_per_clip, scored_rows)
        self.attackers: list[str] = []
        self.kernels: list[Kernels] = []
        for attacker, rows in features:
            self.attackers.append(attacker)
            self.kernels.append(Kernels.from_features(rows, actions.repeat(rows_per_clip)))
        self.streams = list(streams) or [""] * len(self.attackers)
        self._mean_kernels = {
            by_action: self._ridge.mean_kernel(by_action=by_action) for by_action in (False, True)
        }

    def members(self, fold: Fold, with_action: bool = False) -> list[Member]:
        """Fit each cue to a fold. The action is a member too if asked for, or with no cue."""
        mean = self._fit_baseline(fold, by_action=False)
        action_means = self._fit_baseline(fold, by_action=True)
        members = []
        for attacker, kernels, stream in zip(
            self.attackers, self.kernels, self.streams, strict=True
        ):
            smoothers = []
            for settings in CANDIDATE_SETTINGS:
                baseline = action_means if settings.action_blind else mean
                smoothers.append(self._fit_cue(kernels, fold, settings, baseline))
            members.append(Member(attacker, smoothers, stream))
        if with_action or not members:
            members.append(Member(ACTION_ONLY, [action_means - mean]))
        return members

    def _fit_baseline(self, fold: Fold, *, by_action: bool) -> np.ndarray:
        return self._ridge.smoother(self._mean_kernels[by_action], fold, BASELINE_PENALTY)

    def _fit_cue(
        self, kernels: Kernels, fold: Fold, settings: RidgeSettings, baseline: np.ndarray
    ) -> np.ndarray:
        """Return a cue's smoother, less what the `baseline` smoother knows without features."""
        kernel = kernels.action_blind if settings.action_blind else kernels.plain
        if settings.sharpness is not None:
            kernel = gaussian_kernel(kernel, settings.sharpness)
        kernel = kernel + self._mean_kernels[settings.action_blind]
        smoother = self._ridge.smoother(kernel, fold, settings.penalty) - baseline
        # What an empty cue leaves is the negative of a baseline. Where each person does each
        # action once, that would name people by who is missing from the training clips.
        if np.abs(smoother).max() <= MAX_ROUNDING_ERROR:
            return np.zeros_like(smoother)
        return smoother
